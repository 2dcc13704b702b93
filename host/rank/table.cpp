#include "stratawalk/rank.hpp"

namespace stratawalk {
namespace {

struct Row {
  std::uint32_t set, rank;
  const Candidate* candidate;
};

/// `Candidate::kNone` becomes a missing value.
template <class Items, class PositionOf>
Texts names_of(const Words& names, const Items& items, const PositionOf& position_of) {
  Texts texts = Texts::among(names);
  texts.positions.reserve(items.size());
  for (const auto& item : items)
    texts.positions.push_back(static_cast<std::int32_t>(std::invoke(position_of, item)));
  return texts;
}

Table candidate_columns(const Network& network, std::span<const SetRanking> sets,
                        const std::vector<Row>& rows) {
  const auto set_names = std::make_shared<Words>();
  for (const SetRanking& set : sets) set_names->push_back(set.seeds.name);
  Table table;
  table.add("seed", Texts{set_names, names_of(*set_names, rows, &Row::set).positions});
  table.add("rank", rows, &Row::rank);
  table.add_nodes(network, names_of(network.node_names, rows, [](const Row& row) {
                             return row.candidate->node;
                           }).positions);
  table.add("score", rows, [](const Row& row) { return row.candidate->score; });
  table.add("p", rows, [](const Row& row) { return row.candidate->p; });
  table.add("q", rows, [](const Row& row) { return row.candidate->q; });
  return table;
}

Table layer_table(const RankResult& result) {
  using SetAndLayer = std::pair<const SetRanking*, LayerId>;
  std::vector<SetAndLayer> rows;
  for (const SetRanking& set : result.sets) {
    for (LayerId layer = 0; layer < set.layer_weights.size(); ++layer) rows.emplace_back(&set, layer);
  }
  Table table;
  table.add("seed", rows, [](const SetAndLayer& row) { return row.first->seeds.name; });
  table.add("layer", names_of(result.network->layer_names, rows, &SetAndLayer::second));
  table.add("weight", rows, [](const SetAndLayer& row) { return row.first->layer_weights[row.second]; });
  return table;
}

void add_annexes(const RankResult& result, ResultTable& table) {
  Table sets;
  sets.add("seed", result.sets, [](const SetRanking& set) { return set.seeds.name; });
  sets.add("seeds", result.sets, [](const SetRanking& set) { return set.seeds.nodes.size(); });
  sets.add("set_p", result.sets, &SetRanking::set_p);
  sets.add("tested", result.sets, &SetRanking::tested);
  sets.add("significant", result.sets, &SetRanking::significant);
  table.annexes = {{"sets", std::move(sets)}, {"layers", layer_table(result)}};
}

}  // namespace

ResultTable rank_table(const RankResult& result, std::span<const SetRanking> sets) {
  const Network& network = *result.network;
  std::vector<Row> rows;
  for (std::uint32_t set = 0; set < sets.size(); ++set) {
    std::uint32_t rank = 0;
    for (const Candidate& candidate : sets[set].candidates) {
      if (rank > 0 && network.type_of(candidate.node) != network.type_of(rows.back().candidate->node))
        rank = 0;
      rows.push_back({set, ++rank, &candidate});
    }
  }
  ResultTable table{"candidates", candidate_columns(network, sets, rows)};
  table.rows.add("degree", rows, [&](const Row& row) { return network.degree(row.candidate->node); });
  table.rows.add("best_seed",
                 names_of(network.node_names, rows, [](const Row& row) { return row.candidate->best_seed; }));
  table.rows.add("best_layer", names_of(network.layer_names, rows,
                                        [](const Row& row) { return row.candidate->best_layer; }));
  // Across types, a user wants to tell the links that are known from those that are foreseen.
  if (network.has_types())
    table.rows.add("is_linked", rows, [](const Row& row) { return row.candidate->is_linked; });
  table.rows.add("set_p", rows, [&](const Row& row) { return sets[row.set].set_p; })
      .except_in({Format::json});
  return table;
}

ResultTable explanation_table(const RankResult& result) {
  constexpr std::uint32_t kNone = Candidate::kNone;
  struct Reason {
    std::string_view kind;
    std::uint32_t seed, via, layer;
    std::optional<double> share;
  };
  std::vector<Row> rows;
  std::vector<Reason> reasons;
  for (std::uint32_t set = 0; set < result.sets.size(); ++set) {
    for (const ExplainedCandidate& one : result.sets[set].explained) {
      const Explanation& why = one.explanation;
      for (const auto& part : why.seeds) reasons.push_back({"seed", part.source, kNone, kNone, part.share});
      for (const auto& part : why.layers) reasons.push_back({"layer", kNone, kNone, part.source, part.share});
      for (const auto& path : why.paths)
        reasons.push_back(
            {path.is_chain ? "chain" : "path", path.seed, path.via.value_or(kNone), path.layer, path.share});
      if (why.seeds.empty())
        reasons.push_back({"distant", one.candidate.best_seed, kNone, one.candidate.best_layer, {}});
      rows.resize(reasons.size(), {set, one.rank, &one.candidate});
    }
  }
  const Network& network = *result.network;
  ResultTable table{"reasons", candidate_columns(network, result.sets, rows)};
  table.rows.add("reason", reasons, &Reason::kind);
  table.rows.add("from_seed", names_of(network.node_names, reasons, &Reason::seed));
  table.rows.add("via", names_of(network.node_names, reasons, &Reason::via));
  table.rows.add("layer", names_of(network.layer_names, reasons, &Reason::layer));
  table.rows.add("share", reasons, &Reason::share);
  add_annexes(result, table);
  return table;
}

void write_ranking(OutputFile& file, Format format, const RankResult& result, const RunRecord& record,
                   int threads) {
  ResultTable heading = rank_table(result, {});
  add_annexes(result, heading);
  TableWriter writer(file, format, heading, record, threads);
  for (const SetRanking& set : result.sets) writer.add(rank_table(result, {&set, 1}));
  writer.finish();
}

}  // namespace stratawalk
