#include "kernels/local/exact/cpu_power.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/common/parallel.hpp"

#ifndef HWY_TARGET_INCLUDE
namespace stratawalk {

/// One pass over row-major arrays of masses, by state, and of scores, by node.
struct Pass {
  const OrderedMatrix& matrix;
  u32 width;
  float survival, weight;
  const float* leaving;
  float* next;          ///< May be `leaving`.
  const float* starts;  ///< Added to `next` in the first pass, and otherwise null.
  float* scores;
};

}  // namespace stratawalk
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/local/exact/cpu_power.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stratawalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <u32 kWidth>
struct Masses {
  float lane[kWidth];

  Masses operator*(float factor) const {
    const hn::CappedTag<float, kWidth> tag;
    Masses product;
    for (u32 at = 0; at < kWidth; at += hn::Lanes(tag)) {
      hn::StoreU(hn::Mul(hn::LoadU(tag, lane + at), hn::Set(tag, factor)), tag, product.lane + at);
    }
    return product;
  }

  void operator+=(const Masses& other) {
    const hn::CappedTag<float, kWidth> tag;
    for (u32 at = 0; at < kWidth; at += hn::Lanes(tag)) {
      hn::StoreU(hn::Add(hn::LoadU(tag, lane + at), hn::LoadU(tag, other.lane + at)), tag, lane + at);
    }
  }
};

/// What arrives in one state. A hub's row goes in stretches, so that rounding does not pile up.
template <bool kFetches, class Value>
HWY_INLINE Value pull(const OrderedMatrix::Entry*& entry, u32 count, const Value* leaving) {
  constexpr std::ptrdiff_t kStretch = 512, kAhead = 256;
  Value total{};
  for (const auto* row_end = entry + count; entry != row_end;) {
    const auto* end = entry + std::min(kStretch, row_end - entry);
    Value even{}, odd{};
    for (; end - entry >= 2; entry += 2) {
      __builtin_prefetch(entry + kAhead);
      if (kFetches) {
        __builtin_prefetch(leaving + entry[OrderedMatrix::kSpare - 2].source);
        __builtin_prefetch(leaving + entry[OrderedMatrix::kSpare - 1].source);
      }
      even += leaving[entry[0].source] * entry[0].inflow;
      odd += leaving[entry[1].source] * entry[1].inflow;
    }
    for (; entry != end; ++entry) even += leaving[entry->source] * entry->inflow;
    even += odd;
    total += even;
  }
  return total;
}

/// Starts fetching what the nodes a little after `position` will need.
template <class Value>
HWY_INLINE void prefetch_node(const Pass& pass, u32 position) {
  constexpr u32 kAhead = 8;
  const Transitions& model = pass.matrix.model;
  if (position + 2 * kAhead >= model.nodes) return;
  __builtin_prefetch(model.node_layers + pass.matrix.nodes[position + 2 * kAhead]);
  const u32 node = pass.matrix.nodes[position + kAhead];
  const NodeLayers layers = model.node_layers[node];
  __builtin_prefetch(reinterpret_cast<const Value*>(pass.scores) + node);
  __builtin_prefetch(model.layer_table + layers.table);
  __builtin_prefetch(pass.matrix.in_begin + layers.first_state);
  for (u32 state = layers.first_state; state < std::min(model.states, layers.first_state + 3); ++state) {
    __builtin_prefetch(reinterpret_cast<const Value*>(pass.next) + state);
    if (pass.starts != nullptr) __builtin_prefetch(reinterpret_cast<const Value*>(pass.starts) + state);
  }
}

template <class Value, bool kFetches>
HWY_INLINE void sweep(const Pass& pass, u32 begin, u32 end, float* summed) {
  const Transitions model = pass.matrix.model;
  const OrderedMatrix::Entry* entry = pass.matrix.entries.data() + pass.matrix.begin[begin];
  const u32* const in_begin = pass.matrix.in_begin;
  std::vector<Value> arrived;
  Value sum{};
  for (u32 position = begin; position < end; ++position) {
    prefetch_node<Value>(pass, position);
    const u32 node = pass.matrix.nodes[position];
    const u32 first = model.node_layers[node].first_state;
    const u32 count = model.node_layers[node + 1].first_state - first;
    Value& score = reinterpret_cast<Value*>(pass.scores)[node];
    Value* next = reinterpret_cast<Value*>(pass.next) + first;
    if (arrived.size() < count) arrived.resize(count);
    for (u32 index = 0; index < count; ++index) {
      arrived[index] = pull<kFetches>(entry, in_begin[first + index + 1] - in_begin[first + index],
                                      reinterpret_cast<const Value*>(pass.leaving));
    }
    settle_node(model, node, pass.survival, pass.weight, 1, arrived.data(), next, score);
    for (u32 index = 0; index < count; ++index) {
      if (pass.starts != nullptr) next[index] += reinterpret_cast<const Value*>(pass.starts)[first + index];
      sum += next[index];
    }
  }
  *reinterpret_cast<Value*>(summed) = sum;
}

/// Passes over the nodes at some positions, and sums by lane the mass that then leaves them.
HWY_FLATTEN void sweep_nodes(const Pass& pass, u32 begin, u32 end, float* summed) {
  if (pass.width == 1) return sweep<float, false>(pass, begin, end, summed);
  using Wide = Masses<PowerIteration::kWidth>;
  // Prefetching pays only where the masses are far beyond the second cache.
  if (pass.matrix.model.states < 1U << 16) return sweep<Wide, false>(pass, begin, end, summed);
  sweep<Wide, true>(pass, begin, end, summed);
}

}  // namespace stratawalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk {
namespace {

HWY_EXPORT(sweep_nodes);

/// Returns the mass that is still moving in each lane.
std::array<double, PowerIteration::kWidth> run_pass(const Pass& pass, int threads) {
  constexpr u32 kTask = 1024;
  const u32 nodes = pass.matrix.model.nodes;
  std::vector<float> sums(std::size_t{divide_up(nodes, kTask)} * pass.width);
  parallel_for(threads, divide_up(nodes, kTask), 1, [&](std::size_t task, int) {
    const u32 begin = static_cast<u32>(task) * kTask;
    HWY_DYNAMIC_DISPATCH(sweep_nodes)(pass, begin, std::min(nodes, begin + kTask), &sums[task * pass.width]);
  });
  std::array<double, PowerIteration::kWidth> moving{};
  for (std::size_t index = 0; index < sums.size(); ++index) moving[index % pass.width] += sums[index];
  return moving;
}

}  // namespace

std::vector<u32> neighbourly_order(u32 nodes, const u32* begin, const u32* neighbour) {
  std::vector<u32> order, waiting;
  order.reserve(nodes);
  std::vector<u8> placed(nodes);
  const auto place = [&](u32 node) {
    if (placed[node] != 0) return;
    placed[node] = 1;
    order.push_back(node);
    waiting.push_back(node);
  };
  for (u32 root = 0; root < nodes; ++root) {
    for (place(root); !waiting.empty();) {
      const u32 node = waiting.back();
      waiting.pop_back();
      std::for_each(neighbour + begin[node], neighbour + begin[node + 1], place);
    }
  }
  return order;
}

OrderedMatrix::OrderedMatrix(const Transitions& view, const InArcs& in, std::vector<u32> order, int threads)
    : model(view), in_begin(in.begin), nodes(std::move(order)), begin{0}, entries(view.arcs + kSpare) {
  std::fill_n(entries.data() + view.arcs, kSpare, Entry{});
  const auto first_arc = [&](u32 node) { return in.begin[model.node_layers[node].first_state]; };
  begin.reserve(model.nodes + 1);
  for (const u32 node : nodes) begin.push_back(begin.back() + first_arc(node + 1) - first_arc(node));
  parallel_for(threads, model.nodes, 256, [&](std::size_t position, int) {
    const u32 node = nodes[position];
    Entry* entry = entries.data() + begin[position];
    for (u32 arc = first_arc(node); arc < first_arc(node + 1); ++arc)
      *entry++ = {in.source[arc], in.chance[arc]};
  });
}

void PowerIteration::reset(const Transitions& model, u32 width) {
  if (width != width_) {
    width_ = 0;
    for (HostArray<float>* masses : {&leaving_, &other_})
      *masses = HostArray<float>(std::size_t{model.states} * width);
    for (HostArray<float>* scores : {&scores_, &finished_})
      *scores = HostArray<float>(std::size_t{model.nodes} * width);
    width_ = width;
  }
  for (HostArray<float>* values : {&leaving_, &other_, &scores_})
    std::fill(values->begin(), values->end(), 0.0F);
}

void PowerIteration::run(const OrderedMatrix& matrix, const Plan& plan, const BatchView& batch,
                         std::span<const u32> queries, int threads) {
  const Transitions& model = matrix.model;
  const bool in_place = sweeps_in_place(model);
  reset(model, queries.size() == 1 ? 1 : kWidth);
  // In place, a start must wait until the sweep reaches it, or the nodes before it would count it twice.
  HostArray<float>& starts = in_place ? other_ : leaving_;
  std::vector<u32> running;
  for (u32 lane = 0; lane < queries.size(); ++lane) {
    place_starts(model, batch, batch.queries[queries[lane]], plan.seed_weight, width_, &starts[lane],
                 &scores_[lane]);
    running.push_back(lane);
  }
  Pass pass{matrix,
            width_,
            static_cast<float>(plan.chances.survival * 0x1p-32),
            plan.seed_weight,
            leaving_.data(),
            in_place ? leaving_.data() : other_.data(),
            in_place ? other_.data() : nullptr,
            scores_.data()};
  for (; !running.empty(); pass.starts = nullptr) {
    const auto moving = run_pass(pass, in_place ? 1 : threads);
    pass.leaving = std::exchange(pass.next, const_cast<float*>(pass.leaving));
    const auto done = std::partition(running.begin(), running.end(), [&](u32 lane) {
      return moving[lane] * (1 - plan.seed_weight) > plan.tolerance;
    });
    for (std::size_t node = 0; done != running.end() && node < model.nodes; ++node) {
      for (const std::size_t lane : std::span(done, running.end()))
        finished_[lane * model.nodes + node] = scores_[node * width_ + lane];
    }
    running.erase(done, running.end());
  }
}

}  // namespace stratawalk
#endif
