#pragma once

#include "host/device/gpu.hpp"
#include "kernels/local/engine.hpp"

namespace stratawalk {

/// The seed engine on one GPU, built at the first call. It remembers a failure, so that whoever shares a scan
/// among several can tell which one to go on without.
class EngineOnGpu final : public Engine {
 public:
  /// The network and the settings must outlive it. `memory` is RunOptions::gpu_memory.
  EngineOnGpu(int gpu, const Network& network, const ModelSettings& settings, u64 memory)
      : gpu_(gpu), network_(network), settings_(settings), memory_(memory) {}

  BatchLimits prepare(const Plan& plan) override;
  Answers answer(const Plan& plan, const Batch& batch) override;
  void finish() override;
  std::span<const float> state_weights() override;
  std::vector<u64> tie_volumes() override;
  Arrays tables() override;

  int gpu() const { return gpu_; }
  const std::optional<GpuError>& failure() const { return failure_; }
  void fail(const GpuError& error) { failure_ = error; }

 private:
  template <class Call>
  auto on_engine(const Call& call);

  int gpu_;
  const Network& network_;
  const ModelSettings& settings_;
  u64 memory_;
  std::optional<OnGpu<Engine>> engine_;
  std::optional<GpuError> failure_;
};

}  // namespace stratawalk
