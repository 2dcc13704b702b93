#include "host/local/engine_on_gpu.hpp"

#include <algorithm>
#include <cmath>

#include "host/device/canary.hpp"

namespace stratawalk {
namespace {

/// Whether the host can decode the answers within its arrays. A faulty GPU's may hold anything.
bool are_well_formed(const Answers& answers, const Plan& plan, const Batch& batch, std::size_t nodes) {
  for (std::size_t query = 0; query < batch.queries.size(); ++query) {
    const u32 seeds = batch.queries[query].seeds;
    if (u64{answers.begin[query]} + seeds > answers.end[query] || answers.end[query] > answers.keys.size())
      return false;
    for (u32 scale = 0; plan.nested && scale < plan.scales; ++scale) {
      const u32 size = answers.levels[query * plan.scales + scale].size;
      if (size < seeds || size > answers.end[query] - answers.begin[query]) return false;
    }
  }
  return std::ranges::all_of(answers.keys, [&](u64 key) { return Key::node(key) < nodes; });
}

}  // namespace

template <class Call>
auto EngineOnGpu::on_engine(const Call& call) {
  try {
    if (!engine_)
      engine_.emplace(gpu_,
                      [&] { return gpu_table<GpuLocalTable>().make_engine(network_, settings_, memory_); });
    return (*engine_)(call);
  } catch (const GpuError& error) {
    fail(error);
    throw;
  }
}

BatchLimits EngineOnGpu::prepare(const Plan& plan) {
  return on_engine([&](Engine& engine) { return engine.prepare(plan); });
}

Answers EngineOnGpu::answer(const Plan& plan, const Batch& batch) {
  return on_engine([&](Engine& engine) {
    Answers answers = engine.answer(plan, batch);
    if (!are_well_formed(answers, plan, batch, network_.node_names.size())) throw wrong_answer_error();
    return answers;
  });
}

void EngineOnGpu::finish() {
  if (failure_ || !engine_) return;
  try {
    (*engine_)([](Engine& engine) { engine.finish(); });
  } catch (const GpuError&) {
    // The answers are all in, so the scan stands. The next one builds the engine anew, or finds the fault.
    engine_.reset();
  }
}

std::span<const float> EngineOnGpu::state_weights() {
  return on_engine([&](Engine& engine) {
    const std::span<const float> weights = engine.state_weights();
    // No cascade starts in a state that a steered model has closed.
    const auto is_open = [](float weight) { return std::isnormal(weight) && weight > 0; };
    const auto is_sound = [&](float weight) {
      return is_open(weight) || (settings_.steered && weight >= 0 && weight < 1);
    };
    for (NodeId node = 0; node < network_.node_names.size(); ++node) {
      const u32 first = network_.node_states[node];
      const auto own = weights.subspan(first, network_.node_states[node + 1] - first);
      if (!std::ranges::all_of(own, is_sound) || (!own.empty() && std::ranges::none_of(own, is_open)))
        throw wrong_answer_error();
    }
    return weights;
  });
}

std::vector<u64> EngineOnGpu::tie_volumes() {
  return on_engine([&](Engine& engine) {
    std::vector<u64> volumes = engine.tie_volumes();
    for (NodeId node = 0; node < volumes.size(); ++node) {
      if ((volumes[node] > 0) != network_.has_edge(node)) throw wrong_answer_error();
    }
    return volumes;
  });
}

Arrays EngineOnGpu::tables() {
  return on_engine([](Engine& engine) { return engine.tables(); });
}

}  // namespace stratawalk
