// What the HirHide loop asks of a device. The graph stays there; only labels and sums cross.
#pragma once

#include <memory>
#include <vector>

#include "kernels/hidden/graph_view.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::hidden {

enum class Objective { modularity, connected_modularity, map_equation };

/// Communities, by node. Overlapping ones are numbered from the largest down.
struct Cover {
  std::vector<u32> sizes;
  /// Node i is in labels [node_labels[i], node_labels[i + 1]), ascending. Empty for a partition, where
  /// it is in labels[i], which may be kNone.
  std::vector<u32> node_labels;
  std::vector<u32> labels;

  u32 count() const { return static_cast<u32>(sizes.size()); }
  bool is_partition() const { return node_labels.empty(); }
  bool operator==(const Cover&) const = default;
};

/// Sums of arc weights, so an edge inside a community counts twice in both.
struct CoverWeights {
  std::vector<u32> inner;
  std::vector<u32> volume;

  bool operator==(const CoverWeights&) const = default;
};

/// A factor of 1 in the fixed point of `Engine::weaken`.
inline constexpr u32 kWholeFactor = 1U << 31;

/// Holds a graph and a working copy, on which every call acts. For one thread at a time.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The weight of all arcs of the original, in the units of `measure`.
  virtual u32 original_volume() const = 0;
  /// Undoes all weakening and confining.
  virtual void restore() = 0;
  virtual CoverWeights measure(const Cover& cover) = 0;
  /// Scales each edge by the factor of the first community that holds both its ends, or with `sample`
  /// keeps it with that probability. Only a factor of 0 scales an edge to nothing.
  virtual void weaken(const Cover& cover, const std::vector<u32>& factors, bool sample, u64 key) = 0;
  /// Drops every edge that is not inside one of the parts, which `cluster` then treats as separate graphs.
  virtual void confine(const Cover& parts) = 0;
  /// A partition of the nodes that have an edge. A `resolution` under 1 favours fewer communities under
  /// modularity; Louvain then ends with moves at 1.
  virtual Cover cluster(Objective objective, float resolution, u64 key) = 0;
  virtual Graph download() = 0;
};

/// The graph must outlive the engine.
std::unique_ptr<Engine> make_cpu_engine(const Graph& graph, int threads);

}  // namespace stratawalk::hidden
