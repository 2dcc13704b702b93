// The engine on any executor that runs teams.
#pragma once

#include "kernels/rank/nearness.hpp"

namespace stratawalk::ranking {

template <class Device>
class EngineOn final : public Engine {
 public:
  template <class Setting>
  EngineOn(const NearnessGraph& graph, Setting setting)
      : device_(setting),
        node_states_(device_.share(graph.node_states)),
        state_arcs_(device_.share(graph.state_arcs)),
        arc_target_(device_.share(graph.arc_target)),
        arc_state_(device_.share(graph.arc_state)),
        arc_step_(device_.share(graph.arc_step)),
        arc_step_in_(device_.share(graph.arc_step_in)),
        state_root_(device_.share(graph.state_root)),
        node_bin_(device_.share(graph.node_bin)),
        is_directed_(!graph.arc_step_in.empty()),
        bins_(graph.bins),
        nodes_(static_cast<u32>(graph.node_bin.size())),
        teams_(std::min(nodes_, device_.team_count(NearnessRows::scratch_words(nodes_) * sizeof(u32)))),
        scratch_(device_.template zeros<u32>(teams_ * NearnessRows::scratch_words(nodes_))) {}

  std::vector<u32> nearness_to(const std::vector<WeightedSeed>& seeds, u32 sets) override {
    const auto shared = device_.share(seeds);
    const auto sums = device_.template zeros<u32>(std::size_t{sets} * nodes_);
    device_.run_teams(SumOverSeeds{rows(arc_step_.data()), shared.data(), sums.data()}, teams_,
                      static_cast<u32>(seeds.size()));
    return device_.download(sums.data(), sums.size());
  }

  std::vector<u32> count_by_nearness(const std::vector<u32>& nodes) override {
    const auto shared = device_.share(nodes);
    const auto counts = device_.template zeros<u32>(nodes.size() * bins_ * kNearnessLevels);
    // Any node might have been a seed, so the paths are followed backwards from the candidate.
    const u16* steps = is_directed_ ? arc_step_in_.data() : arc_step_.data();
    device_.run_teams(CountByNearness{rows(steps), shared.data(), node_bin_.data(), bins_, counts.data()},
                      teams_, static_cast<u32>(nodes.size()));
    return device_.download(counts.data(), counts.size());
  }

 private:
  NearnessRows rows(const u16* steps) const {
    return {nodes_, node_states_.data(), state_arcs_.data(), arc_target_.data(), arc_state_.data(),
            steps,  state_root_.data(),  scratch_.data()};
  }

  Device device_;
  typename Device::template Shared<u32> node_states_, state_arcs_, arc_target_, arc_state_;
  typename Device::template Shared<u16> arc_step_, arc_step_in_, state_root_, node_bin_;
  bool is_directed_;
  u32 bins_, nodes_, teams_;
  typename Device::template Array<u32> scratch_;
};

}  // namespace stratawalk::ranking
