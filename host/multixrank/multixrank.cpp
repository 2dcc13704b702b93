#include "stratawalk/multixrank.hpp"

#include <fmt/format.h>

#include <deque>

#include "host/core/words.hpp"
#include "host/multixrank/model.hpp"
#include "host/multixrank/tables.hpp"

namespace stratawalk {

using namespace multixrank;

struct MultixrankResult::State {
  State(const MultixrankJob& job, const RunOptions& run)
      : config(read_config(job.config, job.wdir)),
        networks(read_networks(config, thread_count(run.threads))),
        scores(solve(config, networks, restart_vector(config, networks, job.restart_weights), run)),
        tables(config, networks, scores) {}

  /// Of all multiplexes, one after another.
  std::vector<Row> ranked(Aggregation aggregation, u32 top) const {
    std::vector<Row> all;
    for (u32 at = 0; at < config.multiplexes.size(); ++at) {
      const std::vector<Row> rows = tables.ranked(at, aggregation, top);
      all.insert(all.end(), rows.begin(), rows.end());
    }
    return all;
  }

  ResultTable table_of(const std::vector<Row>& rows, const MultixrankOptions& options) const {
    const bool has_layers = options.aggregation == Aggregation::nomean;
    return options.degree ? tables.table_with_degrees(rows, has_layers) : tables.table_of(rows, has_layers);
  }

  std::string sif(const MultixrankOptions& options) const {
    constexpr u32 kUsualTop = 10;
    const u32 top = options.sif_top > 0 ? options.sif_top : options.top > 0 ? options.top : kUsualTop;
    std::vector<Row> rows = ranked(options.aggregation, top);
    if (options.top_type == TopType::all) {
      std::ranges::stable_sort(rows, std::greater<>(), &Row::score);
      rows.resize(std::min<std::size_t>(rows.size(), top));
    }
    return tables.sif_around(rows);
  }

  Config config;
  Networks networks;
  std::vector<float> scores;
  Tables tables;
};

Options describe(MultixrankOptions& options) {
  Options all;
  all.add("top", options.top, "Rows for each multiplex; 0 lists all").within(0, kMostNodes);
  all.add("aggregation", options.aggregation,
          "How a node's scores in its layers become one; nomean lists each");
  all.add("degree", options.degree, "Give a row for each layer, with the node's degree there");
  all.add_count_or_auto("sif_top", options.sif_top,
                        "top.sif has the edges of so many first nodes; by default top, or 10");
  all.add("top_type", options.top_type, "Whether those are the first of each multiplex, or of all together");
  return all;
}

MultixrankResult::MultixrankResult(const MultixrankJob& job, const RunOptions& run) {
  if (run.device == DeviceChoice::cuda)
    throw InputError("a MultiXrank job is one walk, which is summed on the CPU; leave out ‹device› cuda");
  state_ = std::make_shared<const State>(job, run);
}

std::string MultixrankResult::summary() const {
  std::size_t nodes = 0, edges = 0, layers = 0, links = 0;
  for (const Multiplex& multiplex : state_->networks.multiplexes) {
    nodes += multiplex.nodes.size();
    layers += multiplex.layers.size();
    for (const std::vector<Link>& layer : multiplex.layers) edges += layer.size();
  }
  for (const std::vector<Link>& bipartite : state_->networks.bipartites) links += bipartite.size();
  const std::size_t multiplexes = state_->networks.multiplexes.size();
  std::string line = fmt::format("read {} and {} in {} of {} multiplex{}, and {}", counted(nodes, "node"),
                                 counted(edges, "edge"), counted(layers, "layer"), multiplexes,
                                 multiplexes == 1 ? "" : "es", counted(links, "bipartite edge"));
  std::size_t stray = 0;
  for (const auto& lines : state_->networks.strays) stray += lines.size();
  if (stray > 0)
    line += fmt::format("; dropped {} with an end in no layer of its multiplex",
                        counted(stray, "bipartite line"));
  return line;
}

std::vector<std::string> MultixrankResult::warnings() const {
  std::vector<std::string> all = state_->config.warnings;
  all.insert(all.end(), state_->networks.warnings.begin(), state_->networks.warnings.end());
  return all;
}

ResultTable MultixrankResult::copies() const {
  return state_->tables.table_of(state_->tables.copies(), true);
}

ResultTable MultixrankResult::ranking(const MultixrankOptions& options) const {
  described(options).check();
  return state_->table_of(state_->ranked(options.aggregation, options.top), options);
}

void MultixrankResult::write(const std::filesystem::path& folder, const MultixrankOptions& options,
                             int threads) const {
  described(options).check();
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("cannot make the folder {}: {}; name another", folder.string(), error.message()));
  const std::vector<std::string> inputs = state_->config.inputs();
  std::deque<OutputFile> files;
  for (u32 at = 0; at < state_->config.multiplexes.size(); ++at) {
    files.emplace_back(folder / fmt::format("multiplex_{}.tsv", state_->config.multiplexes[at].name), inputs);
    write_table(files.back(), Format::tsv,
                state_->table_of(state_->tables.ranked(at, options.aggregation, options.top), options), {},
                threads);
  }
  files.emplace_back(folder / "top.sif", inputs).write(state_->sif(options));
  for (OutputFile& file : files) file.commit();
}

}  // namespace stratawalk
