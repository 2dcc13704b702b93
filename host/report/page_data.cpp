// Communities overlap, so the page holds each node and each edge once, and its script finds a community's.
#include "host/report/page_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numbers>

#include "host/io/write/fields.hpp"
#include "kernels/common/parallel.hpp"
#include "kernels/common/portable.hpp"
#include "page_text.hpp"
#include "stratawalk/enrich.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::report {
namespace {

constexpr std::int64_t kSetsShown = 10;
constexpr u32 kAbsent = ~u32{0};

void require_room(std::size_t items) {
  if (items <= kMostReportItems) return;
  throw InputError(
      fmt::format("a report holds up to {} members and edges among them, and this one has more; report on "
                  "fewer or smaller "
                  "communities",
                  kMostReportItems));
}

class PageData {
 public:
  PageData(const Network& network, std::span<const Entry> entries, int threads)
      : network_(network), entries_(entries), threads_(threads), number_(network.node_names.size(), kAbsent) {
    for (const Entry& entry : entries) {
      items_ += entry.members.size();
      for (const auto* nodes : {&entry.members, &entry.outsiders}) {
        for (const NodeId node : *nodes) number_.at(node) = 0;
      }
    }
    require_room(items_);
    for (NodeId node = 0; node < number_.size(); ++node) {
      if (number_[node] == kAbsent) continue;
      number_[node] = nodes_.size();
      nodes_.push_back(node);
    }
  }

  void write_nodes(std::string& text) const {
    std::vector<std::string> names;
    std::vector<u32> degrees;
    for (const NodeId node : nodes_) {
      names.push_back(network_.node_names[node]);
      degrees.push_back(network_.degree(node));
    }
    text += fmt::format(",\n\"nodes\":{},\n\"degrees\":[{}]", json_strings(names), fmt::join(degrees, ","));
    if (!network_.has_types()) return;
    std::vector<u32> types(nodes_.size());
    std::ranges::transform(nodes_, types.begin(), [&](NodeId node) { return network_.node_type[node]; });
    text +=
        fmt::format(R"(,"typeNames":{},"typeCounts":[{}],"types":[{}])", json_strings(network_.type_names),
                    fmt::join(network_.connected_nodes_by_type(), ","), fmt::join(types, ","));
  }

  /// For each node, a list for each layer: the layer, then the gaps to its later neighbours.
  void write_links(std::string& text) const {
    const std::vector<std::vector<u32>> holders = entries_by_node();
    std::vector<std::string> rows(nodes_.size());
    std::vector<std::vector<u32>> last_held(threads_, std::vector<u32>(entries_.size(), kAbsent));
    std::atomic<std::size_t> items = items_;
    parallel_for(threads_, nodes_.size(), 64, [&](std::size_t at, int worker) {
      const std::vector<std::vector<u32>> lists = links_of(at, holders, last_held[worker]);
      std::vector<std::string> layers;
      for (const std::vector<u32>& list : lists) {
        require_room(items += list.size() - 1);
        layers.push_back(fmt::format("[{}]", fmt::join(list, ",")));
      }
      rows[at] = fmt::format("[{}]", fmt::join(layers, ","));
    });
    text += fmt::format(",\n\"links\":[{}]", fmt::join(rows, ","));
  }

  /// Returns each entry's list of enriched sets.
  std::vector<std::string> write_sets(std::span<const NamedSet> sets, std::string& text) const {
    std::vector<NamedSet> communities;
    for (const Entry& entry : entries_) {
      NamedSet& community = communities.emplace_back();
      for (const NodeId node : entry.members) community.members.push_back(network_.node_names[node]);
    }
    RunOptions run;
    run.threads = threads_;
    const EnrichResult result =
        enrich(communities, sets, background_of(network_, sets), {.top = kSetsShown}, run);

    // A set's members are given once, as far as any community shares them.
    std::vector<u32> page_number;
    for (const std::string& name : result.background) {
      // Of the nodes that have this name in several types, one that is on the page.
      NodeId node = *network_.find_node(name);
      while (number_[node] == kAbsent && node + 1 < number_.size() && network_.node_names[node + 1] == name)
        ++node;
      page_number.push_back(number_[node]);
    }
    std::vector<std::vector<u32>> members;
    std::vector<std::string> names;
    std::vector<u32> sizes;
    std::vector<u32> position(result.sets.size(), kAbsent);
    std::vector<std::string> lists(entries_.size());
    for (const Enrichment& row : result.rows) {
      if (position[row.set] == kAbsent) {
        position[row.set] = names.size();
        names.push_back(result.sets[row.set]);
        sizes.push_back(row.set_size);
        members.emplace_back();
      }
      for (const u32 gene : result.genes_of(row)) members[position[row.set]].push_back(page_number[gene]);
      std::string& list = lists[row.community];
      list += fmt::format("{}[{},{:.3f},{:.3f}]", list.empty() ? "" : ",", position[row.set],
                          -row.log_p / std::numbers::ln10, -row.log_q / std::numbers::ln10);
    }
    std::vector<std::string> objects;
    for (std::size_t at = 0; at < names.size(); ++at) {
      std::ranges::sort(members[at]);
      members[at].erase(std::unique(members[at].begin(), members[at].end()), members[at].end());
      objects.push_back(fmt::format(R"({{"name":{},"size":{},"members":[{}]}})", json_string(names[at]),
                                    sizes[at], fmt::join(members[at], ",")));
    }
    std::vector<u32> untested;
    for (u32 at = 0; at < nodes_.size(); ++at) {
      if (!std::ranges::binary_search(result.background, network_.node_names[nodes_[at]]))
        untested.push_back(at);
    }
    text += fmt::format(R"(,"background":{},"untested":[{}])", result.background.size(),
                        fmt::join(untested, ","));
    text += fmt::format(",\n\"setsTested\":{},\"sets\":[{}]", result.sets.size(), fmt::join(objects, ","));
    return lists;
  }

  void write_communities(std::span<const std::string> enriched, std::string& text) const {
    text += ",\n\"communities\":[";
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      const Entry& entry = entries_[at];
      text += fmt::format(R"({}{{"name":{},"members":[{}]{})", at == 0 ? "\n" : ",\n",
                          json_string(entry.name), fmt::join(numbers_of(entry.members), ","), entry.fields);
      if (!entry.outsiders.empty())
        text += fmt::format(R"(,"outsiders":[{}])", fmt::join(numbers_of(entry.outsiders), ","));
      if (!enriched.empty()) text += fmt::format(R"(,"enriched":[{}])", enriched[at]);
      text += '}';
    }
    text += ']';
  }

 private:
  std::vector<u32> numbers_of(std::vector<NodeId> nodes) const {
    for (NodeId& node : nodes) node = number_[node];
    return nodes;
  }

  std::vector<std::vector<u32>> entries_by_node() const {
    std::vector<std::vector<u32>> holders(nodes_.size());
    for (u32 at = 0; at < entries_.size(); ++at) {
      for (const NodeId node : entries_[at].members) holders[number_[node]].push_back(at);
    }
    return holders;
  }

  // Only edges inside some community. `last_held` is the last node that each community was seen to hold.
  std::vector<std::vector<u32>> links_of(u32 at, const std::vector<std::vector<u32>>& holders,
                                         std::vector<u32>& last_held) const {
    for (const u32 entry : holders[at]) last_held[entry] = at;
    const auto is_shared = [&](u32 entry) { return last_held[entry] == at; };
    std::vector<std::vector<u32>> lists;
    for (u32 state = network_.node_states[nodes_[at]]; state < network_.node_states[nodes_[at] + 1];
         ++state) {
      std::vector<u32> list{network_.state_layer[state]};
      u32 last = at;
      for (u32 arc = network_.state_arcs[state]; arc < network_.state_arcs[state + 1]; ++arc) {
        const u32 other = number_[network_.arc_target[arc]];
        if (other == kAbsent || other < at || std::ranges::none_of(holders[other], is_shared)) continue;
        list.push_back(other - last);
        last = other;
      }
      if (list.size() > 1) lists.push_back(std::move(list));
    }
    return lists;
  }

  const Network& network_;
  std::span<const Entry> entries_;
  int threads_;
  std::vector<u32> number_;  // Each node's on the page.
  std::vector<NodeId> nodes_;
  std::size_t items_ = 0;
};

}  // namespace

std::string json_strings(std::span<const std::string> texts) {
  std::vector<std::string> quoted(texts.size());
  std::ranges::transform(texts, quoted.begin(), json_string);
  return fmt::format("[{}]", fmt::join(quoted, ","));
}

std::string fill_page(std::string_view kind, const Network& network, std::span<const Entry> entries,
                      std::string_view fields, const ReportOptions& options) {
  const PageData data(network, entries, thread_count(options.threads));
  std::string json = fmt::format(R"({{"kind":"{}",{},"nodeCount":{},"edgeCount":{},"layers":{}{})", kind,
                                 json_members(options.record), network.connected_node_count(),
                                 network.edge_count(), json_strings(network.layer_names), fields);
  data.write_nodes(json);
  // A ranking is drawn by its paths from the seeds, and not by the edges among its candidates.
  if (kind != "rank") data.write_links(json);
  const bool testable = !options.sets.empty() && std::ranges::any_of(entries, [&](const Entry& entry) {
    return std::ranges::any_of(entry.members, [&](NodeId node) { return network.has_edge(node); });
  });
  data.write_communities(testable ? data.write_sets(options.sets, json) : std::vector<std::string>(), json);
  json += '}';

  constexpr std::string_view kText(kPageText, sizeof(kPageText) - 1);
  constexpr std::string_view kPlace = "RESULT_JSON";
  std::string page(kText.substr(0, kText.find(kPlace)));
  // Nothing inside a script element is markup without a <, and JSON has one only inside a string.
  for (const char c : json) c == '<' ? page += "\\u003c" : page += c;
  return page.append(kText.substr(kText.find(kPlace) + kPlace.size()));
}

}  // namespace stratawalk::report
