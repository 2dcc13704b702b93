// What `rank`'s significance needs of a device: how near each node is to every other.
//
// The *mass* between two nodes is that of one step and of two, over all layers. Their *nearness* is its
// logarithm, as a small whole number. All of it is integer arithmetic, so devices agree to the bit.
#pragma once

#include <memory>
#include <vector>

#include "kernels/common/portable.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk::ranking {

inline constexpr u32 kFullStep = 1U << 15;  ///< So that one step and two together fit 32 bits.
inline constexpr u32 kNearnessLevels = 28;
/// Paths through a node with more partners in a layer than this say little and cost much, and do not count.
inline constexpr u32 kMostPartnersBetween = 1024;

/// States and arcs as a Network has them. A path of two steps goes on from the state that it arrives in.
struct NearnessGraph {
  SharedArray<u32> node_states, state_arcs, arc_target;
  SharedArray<u32> arc_state;    ///< The state at which each arc ends.
  std::vector<u16> arc_step;     ///< The arc's step, times the root of its layer's share.
  std::vector<u16> arc_step_in;  ///< That of the opposite arc. Empty where it is the same.
  std::vector<u16> state_root;   ///< That root, which makes a single step up to the whole share.
  std::vector<u16> node_bin;
  u32 bins = 0;
};

struct WeightedSeed {
  u32 node;
  u32 set;
  u32 weight;
};

class Engine {
 public:
  virtual ~Engine() = default;

  /// For each set and then each node, the weighted sum of its nearness from the set's seeds.
  virtual std::vector<u32> nearness_to(const std::vector<WeightedSeed>& seeds, u32 sets) = 0;
  /// For each of `nodes`, each bin and each level but 0, how many other nodes of that bin are just so near.
  virtual std::vector<u32> count_by_nearness(const std::vector<u32>& nodes) = 0;
};

/// The graph must outlive it.
std::unique_ptr<Engine> make_cpu_engine(const NearnessGraph& graph, int threads);

struct GpuRankTable {
  static constexpr const char* kSymbol = "stratawalk_gpu_rank";
  std::unique_ptr<Engine> (*make_engine)(const NearnessGraph& graph, u64 memory);
};

}  // namespace stratawalk::ranking
