#include "host/multixrank/networks.hpp"

#include <fmt/format.h>

#include <deque>

#include "host/core/name_order.hpp"
#include "host/io/text/name_table.hpp"
#include "host/io/text/rows.hpp"
#include "kernels/adjacency/radix_sort.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk::multixrank {
namespace {

using namespace reading;

/// A line that starts with `#` is an edge like any other.
constexpr Syntax kTabs{.separator = '\t', .comments = false};

constexpr std::string_view kOnlyLoops = "it has no edge between two different nodes; leave it out";

/// Calls `visit(fields, weight, line number)` for each line.
template <class Visit>
void for_each_line(const EdgeFile& file, TextInput& input, const Visit& visit) {
  for (Chunk chunk; input.next(chunk);) {
    for (Rows rows(chunk, kTabs); rows.next();) {
      const Fields fields = rows.fields();
      if (fields.size() < 2)
        input.fail(rows.line(), "an edge needs two names with a tab between them; correct the line");
      const double weight = file.weighted ? parse_number(field_at(fields, 2)).value_or(NAN) : 1;
      if (!(weight >= 0) || std::isinf(weight)) {
        input.fail(rows.line(),
                   fmt::format("the third column has {}, which is no weight; give a number from 0 and no "
                               "header, or end the `graph_type` in 0",
                               shown(field_at(fields, 2))));
      }
      visit(fields, weight, rows.line());
    }
  }
}

/// Leaves each edge once, in order, with its last weight.
void drop_repeats(std::vector<Link>& links, bool ends_may_swap) {
  struct Keyed {
    u64 key;
    std::size_t line;
  };
  std::vector<Keyed> keyed, spare(links.size());
  keyed.reserve(links.size());
  for (Link& link : links) {
    if (ends_may_swap && link.target < link.source) std::swap(link.source, link.target);
    keyed.push_back({u64{link.source} << 32 | link.target, keyed.size()});
  }
  radix_sort(std::span(keyed), spare.data());
  std::vector<Link> kept;
  kept.reserve(links.size());
  for (std::size_t first = 0, end = 0; first < keyed.size(); first = end) {
    std::size_t last = 0;
    for (; end < keyed.size() && keyed[end].key == keyed[first].key; ++end)
      last = std::max(last, keyed[end].line);
    kept.push_back(links[last]);
  }
  links = std::move(kept);
}

/// Its ends are numbers in `names`.
std::vector<Link> read_layer(const EdgeFile& file, bool keeps_loops, NameTable& names) {
  std::vector<Link> links;
  bool has_node = false;
  TextInput input(file.path);
  for_each_line(file, input, [&](Fields fields, double weight, u64 line) {
    if (!keeps_loops && fields[0] == fields[1]) return;
    std::array<u32, 2> ends{};
    names.add(fields.first(2), ends.data());
    for (std::size_t end = 0; end < ends.size(); ++end) {
      if (ends[end] == NameTable::kRefused)
        input.fail(line, fmt::format("the node name {} {}", shown(fields[end]), name_problem(fields[end])));
    }
    has_node = true;
    if (ends[0] != ends[1]) links.push_back({ends[0], ends[1], weight});
  });
  if (!has_node) input.fail(kOnlyLoops);
  return links;
}

class NetworkReader {
 public:
  NetworkReader(const Config& config, int threads)
      : config_(config), threads_(threads), names_(config.multiplexes.size()) {}

  Networks read() {
    std::vector<std::pair<std::size_t, std::size_t>> layers;
    for (const MultiplexConfig& multiplex : config_.multiplexes) {
      for (std::size_t layer = 0; layer < multiplex.layers.size(); ++layer)
        layers.emplace_back(networks_.multiplexes.size(), layer);
      networks_.multiplexes.emplace_back().layers.resize(multiplex.layers.size());
    }
    const auto for_each_layer = [&](const auto& work) {
      parallel_for(threads_, layers.size(), 1, [&](std::size_t at, int) {
        const std::size_t multiplex = layers[at].first, layer = layers[at].second;
        work(multiplex, config_.multiplexes[multiplex].layers[layer],
             networks_.multiplexes[multiplex].layers[layer]);
      });
    };
    for_each_layer([&](std::size_t multiplex, const EdgeFile& file, std::vector<Link>& links) {
      links = read_layer(file, config_.keeps_loops, names_[multiplex]);
    });
    number_nodes();
    for_each_layer([&](std::size_t multiplex, const EdgeFile& file, std::vector<Link>& links) {
      for (Link& link : links)
        link = {ranks_[multiplex][link.source], ranks_[multiplex][link.target], link.weight};
      drop_repeats(links, !file.directed);
    });
    for (const BipartiteConfig& bipartite : config_.bipartites)
      networks_.bipartites.push_back(read_bipartite(bipartite));
    return std::move(networks_);
  }

 private:
  void number_nodes() {
    u64 states = 0;
    for (std::size_t at = 0; at < names_.size(); ++at) {
      Multiplex& multiplex = networks_.multiplexes[at];
      multiplex.nodes = names_[at].names(threads_);
      ranks_.push_back(sort_names(multiplex.nodes, threads_));
      multiplex.first_state = static_cast<u32>(states);
      states += multiplex.nodes.size() * multiplex.layers.size();
    }
    if (states > kMostNodes)
      throw InputError(fmt::format("{} copies of nodes are more than the limit of {}", states, kMostNodes));
  }

  std::vector<Link> read_bipartite(const BipartiteConfig& bipartite) {
    std::vector<Link> links;
    const auto add = [&](std::string_view source, std::string_view target, double weight) {
      const std::optional<u32> from = names_[bipartite.source].find(source),
                               to = names_[bipartite.target].find(target);
      if (from && to)
        links.push_back({ranks_[bipartite.source][*from], ranks_[bipartite.target][*to], weight});
      return from && to;
    };
    auto& strays = networks_.strays.emplace_back();
    TextInput input(bipartite.file.path);
    for_each_line(bipartite.file, input, [&](Fields fields, double weight, u64) {
      // MultiXrank holds these edges in a graph, which forgets the order of undirected ends.
      const bool is_kept = add(fields[0], fields[1], weight) ||
                           (!bipartite.file.directed && add(fields[1], fields[0], weight));
      if (!is_kept && fields[0] != fields[1]) strays.emplace_back(fields[0], fields[1]);
    });
    if (links.empty() && strays.empty()) input.fail(kOnlyLoops);
    if (links.empty()) {
      networks_.warnings.push_back(fmt::format(
          "{}: no line joins a node of {} to one of {}; check `source` and `target`", input.path(),
          config_.multiplexes[bipartite.source].name, config_.multiplexes[bipartite.target].name));
    }
    drop_repeats(links, false);
    return links;
  }

  const Config& config_;
  int threads_;
  std::deque<NameTable> names_;
  std::vector<std::vector<u32>> ranks_;  // For each multiplex, the position of each of its table's names.
  Networks networks_;
};

}  // namespace

Networks read_networks(const Config& config, int threads) {
  return NetworkReader(config, threads).read();
}

std::vector<std::vector<u32>> read_seeds(const Config& config, const Networks& networks) {
  if (!config.seeds)
    throw InputError(fmt::format("{}: there is no `seed`; add `seed: FILE`, with a name on each line",
                                 config.path.string()));
  std::vector<std::vector<u32>> seeds(networks.multiplexes.size());
  TextInput input(*config.seeds);
  for (Chunk chunk; input.next(chunk);) {
    for (Rows rows(chunk, kTabs); rows.next();) {
      if (rows.fields().size() > 1)
        input.fail(rows.line(), "this line has several columns; give one seed on each");
      bool is_known = false;
      for (std::size_t at = 0; at < seeds.size(); ++at) {
        const std::vector<std::string>& nodes = networks.multiplexes[at].nodes;
        const auto found = std::lower_bound(nodes.begin(), nodes.end(), rows.fields()[0]);
        if (found == nodes.end() || *found != rows.fields()[0]) continue;
        seeds[at].push_back(static_cast<u32>(found - nodes.begin()));
        is_known = true;
      }
      if (!is_known)
        input.fail(rows.line(), fmt::format("the seed {} is in no multiplex; correct or remove it",
                                            shown(rows.fields()[0])));
    }
  }
  for (std::vector<u32>& own : seeds) {
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
  }
  return seeds;
}

}  // namespace stratawalk::multixrank
