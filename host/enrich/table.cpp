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
