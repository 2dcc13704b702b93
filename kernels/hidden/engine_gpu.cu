// The GPU's schedule. Each sweep lists the nodes that are due by step and by the length of their row, and
// a row goes to a team that suits it: part of a warp, a warp or a block, with a hash table in shared
// memory, or for a hub in global memory.
#include <sys/mman.h>

#include <numeric>

#include "kernels/cuda/executor.cuh"
#include "kernels/cuda/module.hpp"
#include "kernels/cuda/team.cuh"
#include "kernels/hidden/engine_on.hpp"
#include "kernels/hidden/gpu_table.hpp"
#include "kernels/hidden/hash_tally.hpp"

namespace stratawalk::hidden {

namespace {

constexpr u32 kBlock = 256;
constexpr u32 kHubBlock = 1024;
constexpr u32 kGainCounters = 1024;

/// The slots of each kind of team's table. Longer rows are hubs.
constexpr u32 kShortSlots = 64;
constexpr u32 kWarpSlots = 384;
constexpr u32 kBlockSlots = 4096;
constexpr u32 kKinds = 4;
constexpr u32 kLists = kSteps * kKinds;

/// `kThreads` neighbouring lanes of a warp as a team.
template <u32 kThreads>
struct WarpTeam {
  __device__ static u32 mask() {
    return (~0U >> (32 - kThreads)) << (threadIdx.x % 32 / kThreads * kThreads);
  }

  template <class Body>
  __device__ void each(u32 count, const Body& body) const {
    for (u32 index = threadIdx.x % kThreads; index < count; index += kThreads) body(index);
    __syncwarp(mask());
  }
  template <class Body>
  __device__ void once(const Body& body) const {
    if (threadIdx.x % kThreads == 0) body();
  }
  template <class Body>
  __device__ u64 sum(u32 count, const Body& body) const {
    return reduce(count, body, [](u64 a, u64 b) { return a + b; });
  }
  template <class Body>
  __device__ u64 largest(u32 count, const Body& body) const {
    return reduce(count, body, [](u64 a, u64 b) { return a > b ? a : b; });
  }

 private:
  template <class Body, class Combine>
  __device__ u64 reduce(u32 count, const Body& body, Combine combine) const {
    u64 value = 0;
    each(count, [&](u32 index) { value = combine(value, body(index)); });
    for (u32 step = kThreads / 2; step > 0; step /= 2)
      value = combine(value, __shfl_xor_sync(mask(), value, step));
    return value;
  }
};

/// The nodes of one step and one kind.
struct List {
  const u32* nodes;
  u32 count;
  u32 step;
  u64* gains;

  __device__ void add_gain(u32 index, u64 gain) const {
    if (gain != 0) atomic_add(gains + index % kGainCounters, gain);
  }
};

template <u32 kThreads, u32 kSlots, class Rule>
__global__ void __launch_bounds__(kBlock) choose_team_kernel(const Rule rule, const List list) {
  constexpr u32 kTeams = kBlock / kThreads;
  __shared__ u32 rooms[kTeams][2 * kSlots];
  const u32 index = blockIdx.x * kTeams + threadIdx.x / kThreads;
  if (index >= list.count) return;
  const std::conditional_t<kThreads <= 32, WarpTeam<kThreads>, BlockTeam<kThreads>> team;
  const u64 gain = choose_by_team(team, rule, list.nodes[index], list.step, rooms[threadIdx.x / kThreads]);
  if (threadIdx.x % kThreads == 0) list.add_gain(index, gain);
}

template <class Rule>
__global__ void __launch_bounds__(kHubBlock)
    choose_hub_team_kernel(const Rule rule, const List list, u32* rooms, std::size_t room) {
  for (u32 index = blockIdx.x; index < list.count; index += gridDim.x) {
    const u64 gain =
        choose_by_team(BlockTeam<kHubBlock>{}, rule, list.nodes[index], list.step, rooms + blockIdx.x * room);
    if (threadIdx.x == 0) list.add_gain(index, gain);
  }
}

/// The first pass deals the nodes and counts each list into `cursors`, with the most slots of any hub
/// after them. The second is given each list's start there, and fills the lists.
template <bool kFills>
__global__ void __launch_bounds__(kHubBlock) list_team_kernel(const Moves moves, u32* cursors, u32* order) {
  __shared__ u32 counts[kLists];
  if (threadIdx.x < kLists) counts[threadIdx.x] = 0;
  __syncthreads();
  const u32 node = blockIdx.x * kHubBlock + threadIdx.x;
  const u32 due = node >= moves.graph.nodes ? 0 : kFills ? moves.due[node] : moves.deal(node);
  u32 list = kNone;
  u32 rank = 0;
  if (due != 0) {
    const Row row = moves.graph.rows[node];
    const u32 slots = HashTally::slots_for(row.end - row.begin);
    if (!kFills && slots > kBlockSlots) atomicMax(cursors + kLists, slots);
    if (row.begin != row.end) {
      list = (due - 1) * kKinds + (slots > kShortSlots) + (slots > kWarpSlots) + (slots > kBlockSlots);
      rank = atomicAdd(counts + list, 1);
    }
  }
  __syncthreads();
  if (threadIdx.x < kLists && counts[threadIdx.x] != 0) {
    counts[threadIdx.x] = atomicAdd(cursors + threadIdx.x, counts[threadIdx.x]);
  }
  __syncthreads();
  if (kFills && list != kNone) order[counts[list] + rank] = node;
}

class GpuSchedule : public GpuExecutor {
 public:
  using GpuExecutor::GpuExecutor;

  /// Into huge pages: faulting in small ones would take longer than the copy.
  template <class T>
  std::vector<T> download(const T* values, std::size_t size) const {
    constexpr std::size_t kHugePage = std::size_t{1} << 21;
    std::vector<T> copied;
    copied.reserve(size);
    void* pages = copied.data();
    std::size_t bytes = size * sizeof(T);
    if (std::align(kHugePage, kHugePage, pages, bytes) != nullptr)
      madvise(pages, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
    copied.resize(size);
    if (size > 0)
      check(cudaMemcpyAsync(copied.data(), values, size * sizeof(T), cudaMemcpyDeviceToHost, stream()));
    wait();
    return copied;
  }

  template <class Body>
  void for_each_adding(std::size_t count, const Body& body) const {
    for_each(count, body);
  }

  template <class Body>
  void for_each_row(const GraphView& graph, const Body& body) const {
    for_each_by_lanes(graph.nodes, body);
  }

  template <class Rule>
  u64 sweep(const Rule& rule) const {
    const Moves& moves = rule;
    const u32 list_blocks = divide_up(moves.graph.nodes, kHubBlock);
    const Array<u32> counts = zeros<u32>(kLists + 1);
    launch(list_team_kernel<false>, {list_blocks, kHubBlock}, moves, counts.data(), nullptr);
    std::vector<u32> begins = download(counts.data(), kLists + 1);
    const std::size_t hub_room = 2 * std::size_t{begins[kLists]};
    std::exclusive_scan(begins.begin(), begins.end(), begins.begin(), 0U);
    if (begins[kLists] == 0) return 0;
    const Array<u32> cursors = share(begins);
    const Array<u32> order = allocate<u32>(begins[kLists]);
    launch(list_team_kernel<true>, {list_blocks, kHubBlock}, moves, cursors.data(), order.data());

    // The hubs' tables together take no more than the graph's arcs do.
    constexpr std::size_t kMostHubBlocks = 256;
    const auto hub_blocks =
        static_cast<u32>(std::clamp<std::size_t>(moves.graph.arc_room / (hub_room + 1), 1, kMostHubBlocks));
    const Array<u32> hub_rooms = allocate<u32>(hub_room * hub_blocks);
    const Array<u64> gains = zeros<u64>(kGainCounters);
    for (u32 step = 0; step < kSteps; ++step) {
      const u32* begin = &begins[step * kKinds];
      const auto list = [&](u32 kind) {
        return List{order.data() + begin[kind], begin[kind + 1] - begin[kind], step, gains.data()};
      };
      choose<8, kShortSlots>(rule, list(0));
      choose<32, kWarpSlots>(rule, list(1));
      choose<kBlock, kBlockSlots>(rule, list(2));
      if (list(3).count > 0) {
        launch(choose_hub_team_kernel<Rule>, {std::min(hub_blocks, list(3).count), kHubBlock}, rule, list(3),
               hub_rooms.data(), hub_room);
      }
      finish_step(rule, order.data() + begin[0], begin[kKinds] - begin[0]);
    }
    const std::vector<u64> sums = download(gains.data(), kGainCounters);
    return std::accumulate(sums.begin(), sums.end(), u64{0});
  }

  void merge_arcs(const GraphView& graph, const u32* group, GraphArrays<GpuSchedule>& merged) {
    merge_arcs_in_tables(*this, graph, group, merged);
  }

  // The rest is public only because nvcc takes no device lambda in a private function.

  template <class Body>
  void for_each_by_lanes(u32 count, const Body body) const {
    for_each(std::size_t{count} * Lanes::kOnGpu,
             [=] __device__(std::size_t lane) { body(static_cast<u32>(lane / Lanes::kOnGpu)); });
  }

  template <u32 kThreads, u32 kSlots, class Rule>
  void choose(const Rule& rule, const List& list) const {
    if (list.count == 0) return;
    launch(choose_team_kernel<kThreads, kSlots, Rule>, {divide_up(list.count, kBlock / kThreads), kBlock},
           rule, list);
  }

  template <class Rule>
  void finish_step(const Rule rule, const u32* nodes, u32 count) const {
    for_each_by_lanes(Rule::kSettles ? count : 0, [=] __device__(u32 index) {
      const u32 node = nodes[index];
      if (rule.choice[node] != rule.community[node]) rule.settle(node);
    });
    for_each(count, [=] __device__(std::size_t index) {
      const u32 node = nodes[index];
      if (rule.choice[node] != rule.community[node]) rule.commit(node);
    });
  }
};

std::unique_ptr<Engine> make_gpu_engine(const Graph& graph, u64 memory_limit) {
  // The slots of all merged rows are counted in 32 bits.
  if (graph.arc_target.size() * 3 / 2 + graph.node_count() >= kNone) {
    throw GpuError("the GPU takes at most 1.4 billion edges");
  }
  return std::make_unique<EngineOn<GpuSchedule>>(graph, memory_limit);
}

}  // namespace

SW_GPU_EXPORT const HiddenGpuTable stratawalk_gpu_hidden{make_gpu_engine, make_gpu_squarer};

}  // namespace stratawalk::hidden
