// The Engine, written once for either device's schedule.
#pragma once

#include <algorithm>

#include "kernels/hidden/engine.hpp"
#include "kernels/hidden/optimiser.hpp"
#include "kernels/hidden/weakening.hpp"

namespace stratawalk::hidden {

template <class Schedule>
class EngineOn final : public Engine {
 public:
  template <class Setting>
  EngineOn(const Graph& graph, Setting setting)
      : schedule_(setting),
        targets_(schedule_.share(graph.arc_target)),
        weights_(schedule_.share(graph.arc_weight)) {
    load(graph);
  }

  u32 original_volume() const override { return original_volume_; }

  void restore() override {
    current_ = original_;
    volume_ = original_volume_;
  }

  CoverWeights measure(const Cover& cover) override {
    const u32 count = cover.count();
    const auto labels = schedule_.share(cover.labels);
    const Words sums = schedule_.template zeros<u32>(2 * std::size_t{count});
    const u32* label = labels.data();
    u32* inner = sums.data();
    u32* volume = inner + count;
    if (cover.is_partition()) {
      const Words row_sums = schedule_.template allocate<u32>(current_.nodes);
      u32* inside = row_sums.data();
      const Row* rows = current_.rows;
      weigh_rows(schedule_, current_, label, true, inside);
      schedule_.for_each_adding(current_.nodes, [=] SW_HD(std::size_t node) {
        if (label[node] == kNone) return;
        add_to(inner[label[node]], inside[node]);
        add_to(volume[label[node]], rows[node].volume);
      });
    } else {
      const auto node_labels = schedule_.share(cover.node_labels);
      measure_overlapping(schedule_, current_, {node_labels.data(), label}, inner, volume);
    }
    return {schedule_.download(inner, count), schedule_.download(volume, count)};
  }

  void weaken(const Cover& cover, const std::vector<u32>& factors, bool sample, u64 key) override {
    const auto node_labels = schedule_.share(cover.node_labels);
    const auto labels = schedule_.share(cover.labels);
    const auto shared_factors = schedule_.share(factors);
    if (cover.is_partition() && !sample) {
      return rewrite(ScalePartition{labels.data(), shared_factors.data()}, nullptr, 1);
    }
    const OverlapView view{cover.is_partition() ? nullptr : node_labels.data(), labels.data()};
    rewrite(WeakenCover{view, shared_factors.data(), sample, key}, nullptr, 1);
  }

  void confine(const Cover& parts) override {
    const auto labels = schedule_.share(parts.labels);
    rewrite(KeepInside{labels.data()}, labels.data(), std::max(parts.count(), 1U));
  }

  Cover cluster(Objective objective, float resolution, u64 key) override {
    Words labels;
    const u32 count =
        Optimiser<Schedule>(schedule_, objective, resolution, key, volume_).run(current_, labels);
    const Words sizes = schedule_.template zeros<u32>(count);
    const u32* label = labels.data();
    u32* size = sizes.data();
    schedule_.for_each_adding(current_.nodes, [=] SW_HD(std::size_t node) {
      if (label[node] != kNone) add_to(size[label[node]], 1);
    });
    return {schedule_.download(size, count), {}, schedule_.download(label, current_.nodes)};
  }

  Graph download() override {
    Graph graph;
    graph.arc_target = schedule_.download(current_.targets, current_.arc_room);
    if (current_.weights != nullptr)
      graph.arc_weight = schedule_.download(current_.weights, current_.arc_room);
    u32 end = 0;
    const std::vector<Row> rows = schedule_.download(current_.rows, current_.nodes);
    for (const Row& row : rows) {
      for (u32 arc = row.begin; arc < row.end; ++arc, ++end) {
        graph.arc_target[end] = graph.arc_target[arc];
        if (current_.weights != nullptr) graph.arc_weight[end] = graph.arc_weight[arc];
      }
      graph.node_arcs.push_back(end);
    }
    graph.arc_target.resize(end);
    if (current_.weights != nullptr) graph.arc_weight.resize(end);
    return graph;
  }

  // The rest is public only because nvcc takes no device lambda in a constructor or a private function.

  void load(const Graph& graph) {
    const auto arcs = static_cast<u32>(graph.arc_target.size());
    rows_ = schedule_.template allocate<Row>(graph.node_count());
    // Equal weights are as large as fits, which leaves weakening the most digits.
    const GraphView view{graph.node_count(),
                         1,
                         arcs,
                         0xffffffff / std::max(arcs, 1U),
                         rows_.data(),
                         targets_.data(),
                         graph.arc_weight.empty() ? nullptr : weights_.data()};
    const auto node_arcs = schedule_.share(graph.node_arcs);
    const u32* first_arc = node_arcs.data();
    Row* rows = rows_.data();
    schedule_.for_each_row(view, [=] SW_HD(u32 node) {
      const u32 begin = first_arc[node];
      const u32 end = first_arc[node + 1];
      u32 volume = (end - begin) * view.unit;
      if (view.weights != nullptr) {
        volume = 0;
        for (u32 arc = begin + Lanes::index(); arc < end; arc += Lanes::kCount) volume += view.weights[arc];
        volume = Lanes::sum(volume);
      }
      if (Lanes::index() == 0) rows[node] = {begin, end, volume, 0};
    });
    current_ = view;
    sum_parts(original_part_volume_);
    original_ = current_;
    original_volume_ = volume_;
  }

  void sum_parts(ArrayOn<Schedule>& sums) {
    sums = schedule_.template zeros<u32>(current_.parts);
    u32* sum = sums.data();
    const Row* rows = current_.rows;
    schedule_.for_each_adding(
        current_.nodes, [=] SW_HD(std::size_t node) { add_to(sum[rows[node].part], rows[node].volume); });
    current_.part_volume = sum;
    volume_ = 0;
    for (const u32 volume : schedule_.download(sum, current_.parts)) volume_ += volume;
  }

 private:
  using Words = ArrayOn<Schedule>;

  template <class Reweigh>
  void rewrite(const Reweigh& reweigh, const u32* part, u32 parts) {
    if (working_.rows.size() == 0) {
      working_ = {schedule_.template allocate<Row>(original_.nodes),
                  schedule_.template allocate<u32>(original_.arc_room),
                  schedule_.template allocate<u32>(original_.arc_room)};
    }
    rewrite_arcs(schedule_, current_, reweigh, part, working_);
    current_ = working_.view(current_);
    current_.parts = parts;
    sum_parts(part_volume_);
  }

  Schedule schedule_;
  typename Schedule::template Shared<u32> targets_, weights_;
  ArrayOn<Schedule, Row> rows_;
  Words original_part_volume_, part_volume_;
  GraphArrays<Schedule> working_;
  GraphView original_, current_;
  u32 original_volume_ = 0;
  u32 volume_ = 0;
};

}  // namespace stratawalk::hidden
