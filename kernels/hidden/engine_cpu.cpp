// The CPU's schedule: threads take blocks of nodes, each thread with a dense tally of its own.
#include <array>

#include "kernels/common/cpu_executor.hpp"
#include "kernels/hidden/dense_tally.hpp"
#include "kernels/hidden/engine_on.hpp"

namespace stratawalk::hidden {
namespace {

class CpuSchedule : public CpuExecutor {
 public:
  explicit CpuSchedule(int threads) : CpuExecutor(threads), tallies_(threads) {}

  /// The optimiser's loops over nodes do too little for threads to pay, short of millions.
  template <class Body>
  void for_each(std::size_t count, const Body& body) const {
    share_out(is_large(count / 8), count, 1 << 14, [&](std::size_t index, int) { body(index); });
  }

  template <class Body>
  void for_each_adding(std::size_t count, const Body body) const {
    for (std::size_t index = 0; index < count; ++index) body(index);
  }

  template <class Body>
  void for_each_row(const GraphView& graph, const Body& body) const {
    share_out(is_large(graph.arc_room), graph.nodes, grain_for(graph.nodes),
              [&](std::size_t node, int) { body(static_cast<u32>(node)); });
  }

  /// Gives every node that is due one chance to move, and returns the sum of the gains they expected.
  template <class Rule>
  u64 sweep(const Rule& rule) {
    const u32 nodes = rule.graph.nodes;
    const u32 grain = threads() == 1 ? kLongestBlock : grain_for(nodes);
    blocks_.resize(divide_up(nodes, grain));
    if (order_.size() < nodes) order_ = HostArray<u32>(nodes);
    share_out(is_large(nodes), blocks_.size(), 1, [&](std::size_t block, int) {
      deal(rule, block * grain, std::min<std::size_t>(nodes, (block + 1) * grain), blocks_[block]);
    });
    u64 due = 0;
    for (const Block& block : blocks_) due += block.step_begin[kSteps] - block.step_begin[0];
    const bool large = is_large(due * rule.graph.arc_room / std::max(nodes, 1U) / kSteps);

    u64 gain = 0;
    for (u32 step = 0; step < kSteps && due > 0; ++step) {
      share_out(large, blocks_.size(), 1, [&](std::size_t block, int worker) {
        const u32* begin = &blocks_[block].step_begin[step];
        tallies_[worker].reserve(nodes);
        blocks_[block].chosen =
            choose_nodes(rule, step, {order_.data() + begin[0], order_.data() + begin[1]}, tallies_[worker]);
      });
      if constexpr (Rule::kSettles) {
        share_out(large, blocks_.size(), 1, [&](std::size_t block, int) {
          for (const u32 node : movers(blocks_[block], step)) rule.settle(node);
        });
      }
      for (const Block& block : blocks_) {
        for (const u32 node : movers(block, step)) rule.commit(node);
        gain += block.chosen.gain;
      }
    }
    return gain;
  }

  /// Fills in the arcs between groups. Rows lie in the order in which threads finish them.
  void merge_arcs(const GraphView& graph, const u32* group, GraphArrays<CpuSchedule>& merged) {
    const auto count = static_cast<u32>(merged.rows.size());
    const Array<u32> first_member = zeros<u32>(std::size_t{count} + 2);
    const Array<u32> members = allocate<u32>(graph.nodes);
    u64 arcs = 0;
    for (u32 node = 0; node < graph.nodes; ++node) {
      if (group[node] != kNone) ++first_member[group[node] + 1];
      arcs += graph.rows[node].end - graph.rows[node].begin;
    }
    counts_to_offsets(first_member.data() + 1, count);
    for (u32 node = 0; node < graph.nodes; ++node) {
      if (group[node] != kNone) members[first_member[group[node] + 1]++] = node;
    }

    // Pages that no row reaches are never touched, and cost nothing.
    const u64 room = std::min(arcs, u64{count} * count);
    merged.targets = allocate<u32>(room);
    merged.weights = allocate<u32>(room);
    u32 used = 0;
    const MergedArcs out{merged.rows.data(), merged.targets.data(), merged.weights.data(), &used};
    const u32 grain = std::max(1U, grain_for(count) / 8);
    share_out(is_large(arcs), divide_up(count, grain), 1, [&](std::size_t block, int worker) {
      const u32 first = first_member[block * grain];
      const u32 last = first_member[std::min<std::size_t>(count, (block + 1) * grain)];
      tallies_[worker].reserve(graph.nodes);
      merge_members(graph, group, {members.data() + first, last - first}, out, tallies_[worker]);
    });
  }

 private:
  static constexpr u32 kLongestBlock = 4096;

  /// A run of nodes. Its stretch of `order_` lists those that are due, by step.
  struct alignas(64) Block {
    std::array<u32, kSteps + 1> step_begin;
    Chosen chosen;
  };

  /// Waking threads costs about as much as a few thousand arcs.
  static constexpr u64 kFewestArcsToShare = 8192;
  static bool is_large(u64 arcs) { return arcs >= kFewestArcsToShare; }

  /// Calls `body(index, worker)` for each index below `count`, on all threads if the work is `large`.
  template <class Body>
  void share_out(bool large, std::size_t count, std::size_t grain, const Body& body) const {
    parallel_for(large ? threads() : 1, count, grain, body);
  }

  u32 grain_for(u32 nodes) const { return std::clamp<u32>(nodes / (16 * threads()), 16, kLongestBlock); }
  std::span<const u32> movers(const Block& block, u32 step) const {
    return {order_.data() + block.step_begin[step], block.chosen.movers};
  }

  void deal(const Moves moves, u32 begin, u32 end, Block& block) const {
    std::array<u32, kLongestBlock> due_nodes;
    u32 count = 0;
    for (u32 node = begin; node < end; ++node) {
      due_nodes[count] = node;
      count += u32{moves.deal(node) != 0};
    }
    std::array<u32, kSteps + 1> next{};
    for (u32 at = 0; at < count; ++at) ++next[moves.due[due_nodes[at]]];
    next[0] = begin;
    std::partial_sum(next.begin(), next.end(), next.begin());
    block.step_begin = next;
    for (u32 at = 0; at < count; ++at) order_[next[moves.due[due_nodes[at]] - 1]++] = due_nodes[at];
  }

  std::vector<DenseTally> tallies_;
  std::vector<Block> blocks_;
  HostArray<u32> order_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Graph& graph, int threads) {
  return std::make_unique<EngineOn<CpuSchedule>>(graph, threads);
}

}  // namespace stratawalk::hidden
