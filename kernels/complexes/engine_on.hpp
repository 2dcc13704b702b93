// The engine on any executor that also has `team_count(bytes_each)` and `run_teams(work, teams, items)`.
#pragma once

#include "kernels/common/masked_product.hpp"
#include "kernels/complexes/search.hpp"

namespace stratawalk::complexes {

struct StoreDot {
  u64* dots;
  SW_HD void operator()(const MaskedEntry& pair) const { dots[pair.entry] = dots[pair.mirror] = pair.dot; }
};

template <class Executor, class Device>
class EngineOn final : public Engine {
 public:
  template <class Setting>
  explicit EngineOn(Setting setting) : device_(setting) {}

  std::vector<u64> shared_weight(const std::vector<u32>& node_arcs, const std::vector<u32>& target,
                                 const std::vector<u32>& weight) override {
    const auto begin = device_.share(node_arcs);
    const auto column = device_.share(target);
    const auto value = device_.share(weight);
    const auto dots = device_.template allocate<u64>(target.size());
    const SymmetricMatrix<true> matrix{static_cast<u32>(node_arcs.size() - 1),
                                       static_cast<u32>(target.size()), begin.data(), column.data(),
                                       value.data()};
    masked_product(static_cast<const Executor&>(device_), matrix, StoreDot{dots.data()});
    return device_.download(dots.data(), target.size());
  }

  void load(const ThinGraph& graph) override {
    node_arcs_ = device_.share(graph.node_arcs);
    target_ = device_.share(graph.target);
    weight_ = device_.share(graph.weight);
    strength_ = device_.share(graph.strength);
  }

  std::vector<Trail> search(const std::vector<Start>& starts, const Schedule& schedule) override {
    const std::vector<Schedule> schedules{schedule};
    const auto shared_schedule = device_.share(schedules);
    const auto shared_starts = device_.share(starts);
    const auto trails = device_.template allocate<Trail>(starts.size());
    run(Search{shared_starts.data(), shared_schedule.data(), trails.data()}, static_cast<u32>(starts.size()));
    return device_.download(trails.data(), starts.size());
  }

  std::vector<Measures> measure(const SetList& sets) override {
    const auto begin = device_.share(sets.begin);
    const auto members = device_.share(sets.members);
    const auto measures = device_.template allocate<Measures>(sets.count());
    run(Measure{begin.data(), members.data(), measures.data()}, sets.count());
    return device_.download(measures.data(), sets.count());
  }

 private:
  template <class Job>
  void run(const Job& job, u32 items) {
    if (items == 0) return;
    const std::size_t nodes = strength_.size();
    if (scratch_.size() == 0) {
      const u32 teams = device_.team_count(sizeof(Scratch) + nodes * sizeof(u32));
      scratch_ = device_.template zeros<Scratch>(teams);
      slots_ = device_.template zeros<u32>(teams * nodes);
    }
    const ThinView graph{static_cast<u32>(nodes), node_arcs_.data(), target_.data(), weight_.data(),
                         strength_.data()};
    device_.run_teams(OnNodeSet<Job>{job, graph, scratch_.data(), slots_.data()},
                      static_cast<u32>(scratch_.size()), items);
  }

  Device device_;
  typename Executor::template Shared<u32> node_arcs_, target_, weight_;
  typename Executor::template Shared<u64> strength_;
  typename Executor::template Array<Scratch> scratch_;
  typename Executor::template Array<u32> slots_;
};

}  // namespace stratawalk::complexes
