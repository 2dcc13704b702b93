#include "host/local/canary.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "host/local/engine_on_gpu.hpp"
#include "host/local/scan.hpp"
#include "kernels/local/build/formulas.hpp"

namespace stratawalk {
namespace {

/// Whether the scores of each pair of communities are within `limit` in total variation.
bool scores_agree(std::span<const Community> first, std::span<const Community> second, double limit) {
  for (std::size_t index = 0; index < first.size(); ++index) {
    std::map<NodeId, double> difference;
    for (const Member& member : first[index].members) difference[member.node] += member.score;
    for (const Member& member : second[index].members) difference[member.node] -= member.score;
    double distance = 0;
    for (const auto& entry : difference) distance += std::abs(entry.second) / 2;
    if (!(distance <= limit)) return false;
  }
  return true;
}

Pattern transposed(const Pattern& matrix) {
  Pattern flipped{matrix.rows(), std::vector<u32>(matrix.columns + 1),
                  std::vector<u32>(matrix.column.size())};
  for (const u32 column : matrix.column) ++flipped.begin[column];
  std::partial_sum(flipped.begin.begin(), flipped.begin.end(), flipped.begin.begin());
  for (u32 row = matrix.rows(); row-- > 0;) {
    for (u32 entry = matrix.begin[row]; entry < matrix.begin[row + 1]; ++entry)
      flipped.column[--flipped.begin[matrix.column[entry]]] = row;
  }
  return flipped;
}

/// The layer changes that follow from SpGEMM's Gram matrix of the states' neighbourhoods.
SharedArray<u32> layer_changes_by_library(const Network& network, const ModelSettings& settings,
                                          std::span<const float> state_weights, int gpu, u64 memory) {
  Pattern incidence{0, network.state_arcs.copy(), {}};
  Pattern same_node{incidence.rows(), {0}, {}};
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    const u32 first = network.node_states[node], last = network.node_states[node + 1];
    const std::span targets(network.arc_target.data() + network.state_arcs[first], network.degree(node));
    std::map<NodeId, u32> column_of;
    for (const NodeId target : targets) column_of[target] = 0;
    for (auto& entry : column_of) entry.second = incidence.columns++;
    for (const NodeId target : targets) incidence.column.push_back(column_of[target]);
    for (u32 from = first; from < last; ++from) {
      for (u32 to = first; to < last; ++to) same_node.column.push_back(to);
      same_node.begin.push_back(static_cast<u32>(same_node.column.size()));
    }
  }
  std::vector<u32> table = call_on_gpu(gpu, [&] {
    return gpu_table<GpuLocalTable>()
        .library_product(incidence, transposed(incidence), same_node, memory)
        .counts;
  });
  ModelDraft draft{};
  draft.model.state_arcs = network.state_arcs.data();
  draft.model.state_weight = state_weights.data();
  for (u32 state = 0; state < same_node.rows(); ++state) {
    const u32 begin = same_node.begin[state];
    accumulate_layer_changes(draft, state, settings.layer_change, same_node.column[begin],
                             same_node.begin[state + 1] - begin, &table[begin]);
  }
  return table;
}

/// The CPU's engine and another, on one network. The other is driven as a scan drives a GPU's.
class EnginePair {
 public:
  EnginePair(const EngineMaker& make_engine, const Network& network, const ModelOptions& model,
             std::span<const SeedSet> sets, RunOptions run)
      : weighted_(network, model),
        sets_(sets),
        run_(std::move(run)),
        cpu_(make_cpu_engine(weighted_.network(), weighted_.settings(), thread_count(run_.threads))),
        other_(make_engine(weighted_.network(), weighted_.settings())) {}

  std::vector<KernelCheck> compare_tables() const {
    std::vector<KernelCheck> checks;
    const Arrays expected = cpu_->tables(), found = other_->tables();
    for (const auto& [name, bytes] : expected.all()) checks.push_back({name, bytes == found.get<char>(name)});
    return checks;
  }

  /// Walks must give the same bytes, and exact scores must agree to their tolerance.
  bool agree(const LocalOptions& options, Counting counting = Counting::best) const {
    Planner planner(weighted_, options, run_.random_seed);
    planner.count_by(counting);
    const auto communities = [&](const auto& finish) {
      std::vector<Community> all;
      const LocalModel::Sink keep = [&](std::span<const Community> found) {
        all.insert(all.end(), found.begin(), found.end());
      };
      finish(Scan{planner, sets_, run_, keep});
      return all;
    };
    const auto expected = communities([&](Scan scan) { scan.finish_on(*cpu_); });
    const auto found = communities([&](Scan scan) { scan.finish_on_each(std::array{other_.get()}); });
    return planner.plan().exact ? scores_agree(expected, found, 2 * options.tolerance) : expected == found;
  }

 private:
  WeightedNetwork weighted_;
  std::span<const SeedSet> sets_;
  RunOptions run_;
  std::unique_ptr<Engine> cpu_, other_;
};

LocalOptions with(LocalOptions options, Method method, Cut cut, bool nested = false) {
  options.method = method;
  options.cut = cut;
  options.nested = nested;
  return options;
}

}  // namespace

std::vector<KernelCheck> compare_with_cpu(const EngineMaker& make_engine, const Network& network,
                                          const ModelOptions& model, const LocalOptions& options,
                                          std::span<const SeedSet> sets, const RunOptions& run) {
  using Kind = Cut::Kind;
  const EnginePair pair(make_engine, network, model, sets, run);
  std::vector<KernelCheck> checks = pair.compare_tables();
  for (const Cut cut : {Cut{Kind::none}, Cut{Kind::top, 20}, Cut{Kind::zscore}, Cut{Kind::refined}})
    checks.push_back({"walk with cut " + cut.name(), pair.agree(with(options, Method::walk, cut))});
  const LocalOptions uncut = with(options, Method::walk, {Kind::none});
  checks.push_back({"visits counted in a hash table", pair.agree(uncut, Counting::shared_hashed)});
  checks.push_back({"visits counted in global memory", pair.agree(uncut, Counting::global_by_node)});
  for (const Scale scale : {Scale::core, Scale::module}) {
    for (const bool nested : {false, true}) {
      LocalOptions scaled = with(options, Method::walk, {}, nested);
      scaled.scale = scale;
      checks.push_back({name_of(scale) + (nested ? "s among nested levels" : "s"), pair.agree(scaled)});
    }
  }
  checks.push_back({"exact scores", pair.agree(with(options, Method::exact, {Kind::none}))});
  return checks;
}

Pattern state_adjacency(const Network& network) {
  Pattern adjacency{static_cast<u32>(network.state_layer.size()), network.state_arcs.copy(),
                    network.arc_target.copy()};
  for (u32 state = 0; state < adjacency.rows(); ++state) {
    for (u32 arc = adjacency.begin[state]; arc < adjacency.begin[state + 1]; ++arc) {
      u32& end = adjacency.column[arc];
      end = first_at_least(network.state_layer.data(), network.node_states[end], network.node_states[end + 1],
                           network.state_layer[state]);
    }
  }
  return adjacency;
}

EngineMaker engines_on(int gpu, const RunOptions& run) {
  return [gpu, memory = run.gpu_memory](const Network& network, const ModelSettings& settings) {
    return std::make_unique<EngineOnGpu>(gpu, network, settings, memory);
  };
}

Canary local_canary(bool exact, bool steered) {
  const auto agrees = [exact, steered](int gpu, const RunOptions& run) {
    const CheckCase sample(40, run.random_seed, steered);
    const EnginePair pair(engines_on(gpu, run), sample.network, {}, std::span(sample.sets).first(1), run);
    LocalOptions options;
    options.cascades = 1;
    const LocalOptions uncut = with(options, exact ? Method::exact : Method::walk, {Cut::Kind::none});
    // A module takes every step that a core does, and naming the scale spares a survey.
    options.scale = Scale::module;
    return pair.agree(with(options, Method::walk, {})) && pair.agree(uncut, Counting::shared_hashed) &&
           (exact || pair.agree(uncut, Counting::global_by_node));
  };
  if (steered) return {exact ? "steered exact scores" : "steered walks", agrees};
  return {exact ? "exact scores" : "walks", agrees};
}

std::vector<KernelCheck> check_local_kernels(int gpu, const RunOptions& run) {
  const EngineMaker make_engine = engines_on(gpu, run);
  std::vector<KernelCheck> checks;
  // Counts for the first fit in every GPU's shared memory, and those for the second in none's.
  // The third has direction and types.
  constexpr u32 kWithKinds = 200;
  for (const u32 nodes : {1000U, 70000U, kWithKinds}) {
    const CheckCase sample(nodes, run.random_seed, nodes == kWithKinds);
    LocalOptions options;
    options.cascades = 8;
    const ModelOptions model{
        0.5, nodes == 1000 ? EdgeWeighting::entropy : EdgeWeighting::overlap, {{"hub", 0.7}}};
    for (const KernelCheck& check :
         compare_with_cpu(make_engine, sample.network, model, options, sample.sets, run)) {
      checks.push_back({fmt::format("{}, {} nodes{}", check.name, nodes,
                                    nodes == kWithKinds ? " with direction and types" : ""),
                        check.passed});
    }
  }
  const CheckCase sample(1000, run.random_seed);
  const Pattern adjacency = state_adjacency(sample.network);
  checks.push_back({"common neighbours against cuSPARSE", call_on_gpu(gpu, [&] {
                      const GpuLocalTable& table = gpu_table<GpuLocalTable>();
                      return table.masked_square(adjacency, run.gpu_memory).counts ==
                             table.library_product(adjacency, adjacency, adjacency, run.gpu_memory).counts;
                    })});
  const WeightedNetwork weighted(sample.network, {});
  const std::unique_ptr<Engine> engine = make_engine(sample.network, weighted.settings());
  checks.push_back({"layer changes against cuSPARSE",
                    engine->tables().get<u32>("layer changes") ==
                        layer_changes_by_library(sample.network, weighted.settings(), engine->state_weights(),
                                                 gpu, run.gpu_memory)});
  return checks;
}

}  // namespace stratawalk
