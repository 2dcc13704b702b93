// Edge lists to sorted rows. Each edge is sorted once, as (lower end, higher end): dealt into buckets that
// fit the cache, then radix sorted. Appending both arcs of each edge in that order leaves every row sorted.
#include "kernels/adjacency/adjacency.hpp"

#include <fmt/format.h>

#include <cmath>
#include <type_traits>
#include <utility>

#include "kernels/adjacency/radix_sort.hpp"
#include "kernels/common/host_array.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

struct PlainPair {
  u64 key;
};

struct [[gnu::packed, gnu::aligned(4)]] WeightedPair {
  u64 key;
  float weight;
};

// A stretch of one layer's list, which one thread deals into that layer's buckets.
struct Slice {
  LayerId layer;
  std::size_t begin;
  std::size_t end;
  int bucket_shift;
  std::vector<u32> buckets;  // First each bucket's size, then where its next pair goes.
  double heaviest = 0;
};

struct Bucket {
  LayerId layer;
  u32 begin;
  u32 size;
};

// Most of a large resize is the kernel's clearing of pages, which threads can share.
template <class T>
void resize_in_parallel(std::vector<T>& values, std::size_t size, int threads) {
  constexpr std::size_t kPage = 4096;
  reserve_on_huge_pages(values, size);
  volatile char* const bytes = reinterpret_cast<char*>(values.data());
  parallel_for(threads, size * sizeof(T) / kPage, 512,
               [&](std::size_t page, int) { bytes[page * kPage] = 0; });
  values.resize(size);
}

template <class Pair>
class Builder {
 public:
  Builder(std::span<const NodeId> rank, int threads)
      : rank_(rank), threads_(threads), node_bits_(std::bit_width(rank.size())) {}

  void build(std::vector<LayerEdges> layers, Network& network) {
    deal(layers);
    layers.clear();
    sort_buckets();
    fill_rows(network);
  }

 private:
  static constexpr bool kWeighted = std::is_same_v<Pair, WeightedPair>;

  std::vector<Slice> cut_slices(const std::vector<LayerEdges>& layers) const {
    constexpr std::size_t kSliceEdges = 1 << 18;
    std::vector<Slice> slices;
    for (LayerId layer = 0; layer < layers.size(); ++layer) {
      const std::size_t size = layers[layer].edges.size();
      const int bits =
          std::min<int>({static_cast<int>(std::bit_width(size >> 14)), 11, static_cast<int>(node_bits_)});
      for (std::size_t begin = 0; begin < size; begin += kSliceEdges) {
        slices.push_back({layer, begin, std::min(size, begin + kSliceEdges),
                          static_cast<int>(node_bits_) - bits, std::vector<u32>(std::size_t{1} << bits)});
      }
    }
    return slices;
  }

  void renumber_and_count(LayerEdges& layer, Slice& slice) const {
    double heaviest = 0;
    for (std::size_t i = slice.begin; i < slice.end; ++i) {
      Edge& edge = layer.edges[i];
      const double weight = layer.weights.empty() ? 1 : layer.weights[i];
      if (std::max(edge.source, edge.target) >= rank_.size() || !(weight > 0) || std::isinf(weight)) {
        throw InputError(
            fmt::format("edge {} of layer '{}' needs two listed nodes and a positive weight", i, layer.name));
      }
      const NodeId a = rank_[edge.source];
      const NodeId b = rank_[edge.target];
      const NodeId lower = a ^ ((a ^ b) & -NodeId{b < a});  // GCC makes std::min a branch here.
      edge = {lower, a ^ b ^ lower};
      if (a == b) continue;
      ++slice.buckets[lower >> slice.bucket_shift];
      if constexpr (kWeighted) heaviest = std::max(heaviest, weight);
    }
    slice.heaviest = heaviest;
  }

  void deal(std::vector<LayerEdges>& layers) {
    std::vector<Slice> slices = cut_slices(layers);
    parallel_for(threads_, slices.size(), 1,
                 [&](std::size_t s, int) { renumber_and_count(layers[slices[s].layer], slices[s]); });

    std::vector<double> heaviest(layers.size());
    u32 total = 0;
    for (std::size_t first = 0, last = 0; first < slices.size(); first = last) {
      const LayerId layer = slices[first].layer;
      for (; last < slices.size() && slices[last].layer == layer; ++last) {
        heaviest[layer] = std::max(heaviest[layer], slices[last].heaviest);
      }
      for (std::size_t bucket = 0; bucket < slices[first].buckets.size(); ++bucket) {
        const u32 begin = total;
        for (std::size_t s = first; s < last; ++s) total += std::exchange(slices[s].buckets[bucket], total);
        if (total > begin) buckets_.push_back({layer, begin, total - begin});
      }
    }

    pairs_ = HostArray<Pair>(total);
    parallel_for(threads_, slices.size(), 1, [&](std::size_t s, int) {
      Slice& slice = slices[s];
      const LayerEdges& layer = layers[slice.layer];
      for (std::size_t i = slice.begin; i < slice.end; ++i) {
        const Edge edge = layer.edges[i];
        if (edge.source == edge.target) continue;
        Pair& pair = pairs_[slice.buckets[edge.source >> slice.bucket_shift]++];
        pair.key = u64{edge.source} << node_bits_ | edge.target;
        if constexpr (kWeighted) {
          pair.weight = layer.weights.empty()
                            ? 1
                            : std::max(layer.weights[i] / heaviest[slice.layer], kLeastWeightShare);
        }
      }
    });
  }

  void sort_buckets() {
    std::vector<HostArray<Pair>> spares(threads_);
    parallel_for(threads_, buckets_.size(), 1, [&](std::size_t b, int worker) {
      const std::span<Pair> pairs(&pairs_[buckets_[b].begin], buckets_[b].size);
      if (spares[worker].size() < pairs.size()) spares[worker] = HostArray<Pair>(pairs.size() * 5 / 4);
      radix_sort(pairs, spares[worker].data());
      std::size_t last = 0;
      for (std::size_t i = 1; i < pairs.size(); ++i) {
        Pair pair = pairs[i];
        const bool repeats = pair.key == pairs[last].key;
        if constexpr (kWeighted) {
          if (repeats && pairs[last].weight > pair.weight) pair.weight = pairs[last].weight;
        }
        last += repeats ? 0 : 1;
        pairs[last] = pair;
      }
      buckets_[b].size = last + 1;
    });
  }

  struct Arc {
    NodeId source;  // Once it is known, the arc's position instead.
    NodeId target;
    float weight;
  };

  // First the node's counts, then where its next arc and state go.
  struct Cursor {
    u32 arc;
    u32 state;
    LayerId layer;
  };

  NodeId lower_of(const Pair& pair) const { return pair.key >> node_bits_; }
  NodeId higher_of(const Pair& pair) const { return pair.key & ((u64{1} << node_bits_) - 1); }
  static float weight_of(const Pair& pair) {
    if constexpr (kWeighted) return pair.weight;
    return 1;
  }

  // Visits every arc, in each source's order: `down(layer, arcs)` gets arcs to lower nodes, which are
  // scattered, and `up(layer, pairs)` a run of one node's arcs to higher ones. A source belongs to one
  // thread, which picks its arcs out of the whole list; more than a few threads would gain nothing.
  template <class Down, class Up>
  void visit_arcs(const Cursor* cursors, const Down& down, const Up& up) const {
    constexpr u32 kBatch = 1024;
    constexpr u32 kOwnedBlock = 128;
    const u32 parts = pairs_.size() < (1 << 15) ? 1 : std::bit_floor<u32>(std::min(threads_, 8));
    const bool beyond_cache = rank_.size() > (1 << 16);
    parallel_for(threads_, parts, 1, [&, parts](std::size_t part, int) {
      const auto owns = [parts, part](NodeId node) { return ((node / kOwnedBlock) & (parts - 1)) == part; };
      std::array<Arc, kBatch> arcs;
      for (const Bucket& bucket : buckets_) {
        for (u32 done = 0; done < bucket.size; done += kBatch) {
          const std::span<const Pair> batch(&pairs_[bucket.begin + done],
                                            std::min(kBatch, bucket.size - done));
          std::size_t count = 0;
          for (const Pair& pair : batch) {
            arcs[count] = {higher_of(pair), lower_of(pair), weight_of(pair)};
            count += owns(higher_of(pair));
          }
          for (std::size_t i = 0; beyond_cache && i < count; ++i)
            __builtin_prefetch(cursors + arcs[i].source, 1);
          down(bucket.layer, std::span(arcs.data(), count));
          for (auto run = batch.begin(), end = run; run != batch.end(); run = end) {
            // What another thread owns is skipped a whole block of nodes at a time.
            const bool owned = owns(lower_of(*run));
            const u64 limit = (u64{lower_of(*run) | (owned ? 0U : kOwnedBlock - 1)} + 1) << node_bits_;
            end = std::find_if(run, batch.end(), [limit](const Pair& pair) { return pair.key >= limit; });
            if (owned) up(bucket.layer, std::span(run, end));
          }
        }
      }
    });
  }

  void fill_rows(Network& network) const {
    constexpr LayerId kNoLayer = ~LayerId{0};
    const HostArray<Cursor> cursors(rank_.size());
    std::ranges::fill(cursors, Cursor{0, 0, kNoLayer});
    const auto count = [all = cursors.data()](NodeId node, LayerId layer, u32 arcs) {
      Cursor& cursor = all[node];
      cursor.arc += arcs;
      if (cursor.layer == layer) return;
      cursor.layer = layer;
      ++cursor.state;
    };
    visit_arcs(
        cursors.data(),
        [&](LayerId layer, std::span<const Arc> arcs) {
          for (const Arc& arc : arcs) count(arc.source, layer, 1);
        },
        [&](LayerId layer, std::span<const Pair> run) { count(lower_of(run[0]), layer, run.size()); });

    Cursor total{0, 0, kNoLayer};
    std::vector<u32> node_states;
    node_states.reserve(rank_.size() + 1);
    for (Cursor& cursor : cursors) {
      node_states.push_back(total.state);
      const Cursor counts = std::exchange(cursor, total);
      total.arc += counts.arc;
      total.state += counts.state;
    }
    node_states.push_back(total.state);
    std::vector<LayerId> state_layer(total.state);
    std::vector<u32> state_arcs(total.state + std::size_t{1}, total.arc);
    std::vector<NodeId> arc_target;
    std::vector<float> arc_weight;
    resize_in_parallel(arc_target, total.arc, threads_);
    if constexpr (kWeighted) resize_in_parallel(arc_weight, total.arc, threads_);

    NodeId* const targets = arc_target.data();
    float* const weights = arc_weight.data();
    const auto claim = [&state_layer, &state_arcs, all = cursors.data()](NodeId node, LayerId layer,
                                                                         u32 arcs) {
      Cursor& cursor = all[node];
      if (cursor.layer != layer) {
        cursor.layer = layer;
        state_layer[cursor.state] = layer;
        state_arcs[cursor.state++] = cursor.arc;
      }
      return std::exchange(cursor.arc, cursor.arc + arcs);
    };
    visit_arcs(
        cursors.data(),
        [&](LayerId layer, std::span<Arc> arcs) {
          for (Arc& arc : arcs) {
            arc.source = claim(arc.source, layer, 1);
            __builtin_prefetch(targets + arc.source, 1, 2);
            if constexpr (kWeighted) __builtin_prefetch(weights + arc.source, 1, 2);
          }
          for (const Arc& arc : arcs) {
            targets[arc.source] = arc.target;
            if constexpr (kWeighted) weights[arc.source] = arc.weight;
          }
        },
        [&](LayerId layer, std::span<const Pair> run) {
          std::size_t position = claim(lower_of(run[0]), layer, run.size());
          for (const Pair& pair : run) {
            if constexpr (kWeighted) weights[position] = pair.weight;
            targets[position++] = higher_of(pair);
          }
        });
    network.node_states = std::move(node_states);
    network.state_layer = std::move(state_layer);
    network.state_arcs = std::move(state_arcs);
    network.arc_target = std::move(arc_target);
    if (std::ranges::any_of(arc_weight, [](float weight) { return weight != 1; }))
      network.arc_weight = std::move(arc_weight);
  }

  std::span<const NodeId> rank_;
  int threads_;
  u64 node_bits_;  // Of a type that the stores of node numbers cannot alias.
  HostArray<Pair> pairs_;
  std::vector<Bucket> buckets_;
};

}  // namespace

void build_adjacency(std::vector<LayerEdges> layers, std::span<const NodeId> rank, int threads,
                     Network& network) {
  bool weighted = false;
  for (const LayerEdges& layer : layers) {
    if (layer.weights.empty()) continue;
    weighted = true;
    if (layer.weights.size() != layer.edges.size()) {
      throw InputError(fmt::format("layer '{}' needs one weight per edge, or none", layer.name));
    }
  }
  if (weighted) {
    Builder<WeightedPair>(rank, threads).build(std::move(layers), network);
  } else {
    Builder<PlainPair>(rank, threads).build(std::move(layers), network);
  }
}

}  // namespace stratawalk
