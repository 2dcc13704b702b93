#include "kernels/local/exact/cpu_power.hpp"

#include <algorithm>
#include <utility>

#include "kernels/common/parallel.hpp"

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

/// What arrives in a state. A hub's row is summed in stretches, so that rounding does not pile up.
template <class Value>
HWY_INLINE Value pull(const ExactView& exact, u32 state, const Value* leaving) {
  constexpr std::size_t kStretch = 512;
  const u32* source = exact.model.arc_state;
  const std::size_t row_end = exact.model.state_arcs[state + 1];
  Value arrived{};
  for (std::size_t arc = exact.model.state_arcs[state]; arc < row_end;) {
    const std::size_t end = std::min(row_end, arc + kStretch);
    Value even{}, odd{};
    for (; arc + 2 <= end; arc += 2) {
      even += leaving[source[arc]] * exact.inflow[arc];
      odd += leaving[source[arc + 1]] * exact.inflow[arc + 1];
    }
    for (; arc < end; ++arc) even += leaving[source[arc]] * exact.inflow[arc];
    even += odd;
    arrived += even;
  }
  return arrived;
}

template <class Value>
HWY_INLINE void pull_all(const ExactView& exact, std::span<const u32> states, const Value* leaving,
                         Value* arrived) {
  constexpr std::size_t kAhead = 4;
  for (std::size_t index = 0; index < states.size(); ++index) {
    const u32 coming = exact.model.state_arcs[states[std::min(index + kAhead, states.size() - 1)]];
    for (u32 line = 0; line < 4; ++line) {
      __builtin_prefetch(exact.model.arc_state + std::min(exact.model.arcs, coming + 16 * line));
      __builtin_prefetch(exact.inflow + std::min(exact.model.arcs, coming + 16 * line));
    }
    arrived[states[index]] = pull(exact, states[index], leaving);
  }
}

template <class Value>
HWY_INLINE void settle_all(const ModelView& model, u32 begin, u32 end, float weight, const Value* arrived,
                           Value* leaving, Value* scores) {
  for (u32 node = begin; node < end; ++node) {
    const u32 first = model.node_layers[node].first_state;
    settle_node(model, node, weight, 1, arrived + first, leaving + first, scores[node]);
  }
}

using Wide = Masses<PowerIteration::kWidth>;

HWY_FLATTEN void pull_states(const ExactView& exact, std::span<const u32> states, u32 width,
                             const float* leaving, float* arrived) {
  if (width == 1) return pull_all(exact, states, leaving, arrived);
  pull_all(exact, states, reinterpret_cast<const Wide*>(leaving), reinterpret_cast<Wide*>(arrived));
}

HWY_FLATTEN void settle_nodes(const ModelView& model, u32 begin, u32 end, float weight, u32 width,
                              const float* arrived, float* leaving, float* scores) {
  if (width == 1) return settle_all(model, begin, end, weight, arrived, leaving, scores);
  settle_all(model, begin, end, weight, reinterpret_cast<const Wide*>(arrived),
             reinterpret_cast<Wide*>(leaving), reinterpret_cast<Wide*>(scores));
}

}  // namespace stratawalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk {

HWY_EXPORT(pull_states);
HWY_EXPORT(settle_nodes);

std::vector<u32> neighbourly_order(const ModelView& model) {
  std::vector<u32> order, waiting;
  order.reserve(model.states);
  std::vector<u8> placed(model.states);
  const auto place = [&](u32 state) {
    if (std::exchange(placed[state], 1) != 0) return;
    order.push_back(state);
    waiting.push_back(state);
  };
  for (u32 root = 0; root < model.states; ++root) {
    for (place(root); !waiting.empty();) {
      const u32 state = waiting.back();
      waiting.pop_back();
      for (u32 arc = model.state_arcs[state]; arc < model.state_arcs[state + 1]; ++arc)
        place(model.arc_state[arc]);
    }
  }
  return order;
}

void PowerIteration::run(const ExactView& exact, std::span<const u32> order, const Plan& plan,
                         const BatchView& batch, std::span<const u32> queries, int threads) {
  const ModelView& model = exact.model;
  const u32 width = queries.size() == 1 ? 1 : kWidth;
  if (width != width_) {
    width_ = 0;
    leaving_ = HostArray<float>(std::size_t{model.states} * width);
    arrived_ = HostArray<float>(leaving_.size());
    scores_ = HostArray<float>(std::size_t{model.nodes} * width);
    width_ = width;
  }
  std::fill(leaving_.begin(), leaving_.end(), 0.0F);
  std::fill(scores_.begin(), scores_.end(), 0.0F);
  for (u32 lane = 0; lane < queries.size(); ++lane) {
    place_starts(model, batch, batch.queries[queries[lane]], plan.seed_weight, width, &leaving_[lane],
                 &scores_[lane]);
  }
  constexpr u32 kTask = 1024;
  for (const float weight : plan.pass_weight) {
    parallel_for(threads, divide_up(model.states, kTask), 1, [&](std::size_t task, int) {
      const auto states =
          order.subspan(task * kTask, std::min<std::size_t>(kTask, model.states - task * kTask));
      HWY_DYNAMIC_DISPATCH(pull_states)(exact, states, width, leaving_.data(), arrived_.data());
    });
    parallel_for(threads, divide_up(model.nodes, kTask), 1, [&](std::size_t task, int) {
      const u32 begin = static_cast<u32>(task) * kTask;
      const u32 end = std::min(model.nodes, begin + kTask);
      HWY_DYNAMIC_DISPATCH(settle_nodes)
      (model, begin, end, weight, width, arrived_.data(), leaving_.data(), scores_.data());
    });
  }
}

}  // namespace stratawalk
#endif
