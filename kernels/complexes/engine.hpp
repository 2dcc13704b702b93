// The parallel steps of finding complexes, on either device. All are in integers or correctly rounded
// floats, and so give the same bytes on both.
#pragma once

#include <memory>
#include <vector>

#include "kernels/common/portable.hpp"

namespace stratawalk::complexes {

inline constexpr u32 kLeastSize = 3;
inline constexpr u32 kMostSize = 128;
inline constexpr u32 kMostDegree = kMostSize - 1;  ///< So that the largest complex can be a clique.
inline constexpr u32 kMostScales = 7;
inline constexpr u32 kMostMoves = 184;
inline constexpr u32 kUnitWeight = 1 << 20;

/// A symmetric graph in which no node has over `kMostDegree` arcs.
struct ThinGraph {
  std::vector<u32> node_arcs;
  std::vector<u32> target;
  std::vector<u32> weight;    ///< From 1 to kUnitWeight.
  std::vector<u64> strength;  ///< Counts the arcs that were thinned out too.

  bool operator==(const ThinGraph&) const = default;
};

/// A search climbs cohesion / size^γ for each γ in turn, from the edge that it is given.
struct Schedule {
  u32 scales;
  u64 node_cost;  ///< Added to each member's strength: edges that the experiment may have missed.
  float size_factor[kMostScales][kMostSize + 2];  ///< size^-γ.
};

struct Start {
  u32 first, second;
};

/// A search, as the nodes that joined or left. Its set at scale s is the result of ends[s] moves.
struct Trail {
  u32 moves[kMostMoves];
  u32 ends[kMostScales];
};

/// Set s is members[begin[s], begin[s + 1]), and has at most `kMostSize`.
struct SetList {
  std::vector<u32> begin{0};
  std::vector<u32> members;

  u32 count() const { return static_cast<u32>(begin.size() - 1); }
  bool operator==(const SetList&) const = default;
};

/// A node's *hold* on a set is the weight of its arcs into it.
struct Measures {
  u64 inner;          ///< The members' holds.
  u64 volume;         ///< The members' strengths.
  u64 weakest_hold;   ///< Among members.
  u64 outside_power;  ///< The sum of the squares of outsiders' holds, over kUnitWeight.
};

class Engine {
 public:
  virtual ~Engine() = default;

  /// For each arc of a symmetric graph, the dot product of the rows of its ends.
  virtual std::vector<u64> shared_weight(const std::vector<u32>& node_arcs, const std::vector<u32>& target,
                                         const std::vector<u32>& weight) = 0;
  /// The graph that the next two work on. It must outlive their calls, and have as many nodes as the last.
  virtual void load(const ThinGraph& graph) = 0;
  virtual std::vector<Trail> search(const std::vector<Start>& starts, const Schedule& schedule) = 0;
  virtual std::vector<Measures> measure(const SetList& sets) = 0;
};

std::unique_ptr<Engine> make_cpu_engine(int threads);

struct GpuComplexesTable {
  static constexpr const char* kSymbol = "stratawalk_gpu_complexes";
  std::unique_ptr<Engine> (*make_engine)(u64 memory);
};

}  // namespace stratawalk::complexes
