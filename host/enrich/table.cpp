#include <fmt/compile.h>
#include <fmt/format.h>

#include <numbers>

#include "stratawalk/enrich.hpp"

namespace stratawalk {
namespace {

/// Ten digits, from the logarithm, so that a chance too small for a double is still written.
std::string chance_text(double logarithm) {
  const double decimal = logarithm / std::numbers::ln10;
  auto exponent = static_cast<long>(std::floor(decimal));
  long digits = std::lround(std::pow(10, decimal - static_cast<double>(exponent) + 9));
  if (digits >= 10'000'000'000) {
    digits /= 10;
    ++exponent;
  }
  return fmt::format(FMT_COMPILE("{}.{:09}e{}"), digits / 1'000'000'000, digits % 1'000'000'000, exponent);
}

}  // namespace

std::function<void(ResultTable&)> best_sets_of(std::vector<NamedSet> sets,
                                               std::vector<std::string> background) {
  return [sets = std::move(sets), background = std::move(background)](ResultTable& table) {
    const auto& members = std::get<Texts>(table.members.columns.at(0).values);
    // A batch with no member in the background would be refused, so the first gene of that is tested too.
    std::vector<NamedSet> communities(table.rows.rows() + 1, {"", {}});
    communities.back().members = {background.at(0)};
    for (std::size_t row = 0; row < table.rows.rows(); ++row) {
      for (std::size_t at = table.first_member[row]; at < table.first_member[row + 1]; ++at)
        communities[row].members.push_back(*members.at(at));
    }
    const EnrichResult result = enrich(communities, sets, background, {.top = 1});
    std::vector<std::optional<std::string>> best(table.rows.rows());
    Column::Doubles q(best.size(), NAN);
    for (const Enrichment& row : result.rows) {
      if (row.community == best.size()) continue;
      best[row.community] = result.sets[row.set];
      q[row.community] = row.q();
    }
    table.rows.add("best_set", texts_of(std::move(best)));
    table.rows.add("best_q", std::move(q));
  };
}

ResultTable enrichment_table(const EnrichResult& result) {
  const std::vector<Enrichment>& all = result.rows;
  Texts communities = Texts::among(result.communities), sets = Texts::among(result.sets);
  TextLists genes{.items = Texts::among(result.background), .separator = ","};
  for (const Enrichment& row : all) {
    communities.positions.push_back(row.community);
    sets.positions.push_back(row.set);
    std::ranges::copy(result.genes_of(row), std::back_inserter(genes.items.positions));
    genes.first_item.push_back(genes.items.size());
  }
  ResultTable table{"enrichment"};
  const auto add_chance = [&](const char* name, double Enrichment::*logarithm) {
    table.rows.add(name, all, [=](const Enrichment& row) { return std::exp(row.*logarithm); }).print =
        [&all, logarithm](std::string& text, std::size_t row, Format) {
          text += chance_text(all[row].*logarithm);
        };
  };
  table.rows.add("community", std::move(communities));
  table.rows.add("set", std::move(sets));
  table.rows.add("overlap", all, &Enrichment::overlap);
  table.rows.add("community_size", all, &Enrichment::community_size);
  table.rows.add("set_size", all, &Enrichment::set_size);
  table.rows.add("background", Column::Integers(all.size(), result.background.size()))
      .except_in({Format::json});
  table.rows.add("fold", all, [&](const Enrichment& row) { return static_cast<float>(result.fold(row)); });
  add_chance("p", &Enrichment::log_p);
  add_chance("q", &Enrichment::log_q);
  table.rows.add("genes", std::move(genes));
  table.about.add_one("background", result.background.size());
  table.about.add_one("sets_tested", result.sets.size());
  return table;
}

}  // namespace stratawalk
