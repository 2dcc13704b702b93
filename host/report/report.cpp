#include "stratawalk/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/io/write/fields.hpp"
#include "host/report/page_data.hpp"

namespace stratawalk {
namespace {

using report::Entry;

constexpr std::size_t kShortestCurve = 60;
constexpr std::size_t kShortestRanking = 450;  // The refined cut chooses among the first 300.
constexpr std::size_t kLongestRanking = 3000;

std::string number_or_null(const std::optional<double>& value) {
  return value ? fmt::format("{:.4g}", *value) : "null";
}

Entry entry_of(const Community& community, std::span<const Member> ranking) {
  Entry entry{
      community.level == 0 ? community.name : fmt::format("{}/{}", community.name, community.level), {}, ""};
  std::vector<float> scores;
  std::vector<std::size_t> seeds;
  for (const Member& member : community.members) {
    if (member.is_seed) seeds.push_back(scores.size());
    entry.members.push_back(member.node);
    scores.push_back(member.score);
  }
  entry.fields =
      fmt::format(R"(,"scores":[{:.3g}],"seeds":[{}])", fmt::join(scores, ","), fmt::join(seeds, ","));
  if (community.level > 0)
    entry.fields += fmt::format(R"(,"level":{},"sharpness":{:.3f})", community.level, community.sharpness);
  if (ranking.empty()) return entry;

  // An outsider's place is the number of members before it. The curve goes on a good way past the last.
  std::vector<NodeId> members = entry.members;
  std::ranges::sort(members);
  std::vector<std::size_t> places;
  std::size_t passed = 0;
  std::size_t length = std::max(kShortestCurve, 3 * members.size());
  scores.clear();
  for (std::size_t rank = 0; rank < ranking.size() && (rank < length || passed < members.size()); ++rank) {
    if (std::ranges::binary_search(members, ranking[rank].node)) {
      ++passed;
      length = std::max(length, rank * 3 / 2);
      continue;
    }
    entry.outsiders.push_back(ranking[rank].node);
    scores.push_back(ranking[rank].score);
    places.push_back(passed);
  }
  entry.fields += fmt::format(R"(,"ranked":{},"outsiderScores":[{:.3g}],"outsiderPlaces":[{}])", passed,
                              fmt::join(scores, ","), fmt::join(places, ","));
  return entry;
}

/// `rankings` is empty, or has one for each seed set.
std::string seed_page(const Network& network, std::span<const Community> communities,
                      std::span<const Community> rankings, const ReportOptions& options) {
  std::vector<Entry> entries;
  std::size_t sets = 0;
  for (const Community& community : communities) {
    sets += community.level <= 1 || sets == 0 ? 1 : 0;
    entries.push_back(
        entry_of(community, rankings.empty() ? std::span<const Member>() : rankings[sets - 1].members));
  }
  return report::fill_page("seeds", network, entries, "", options);
}

std::string known_fields(const Network& network, const Complex& complex) {
  std::string fields = fmt::format(R"(,"status":"{}")", complex.known ? "known" : "new");
  if (complex.nearest) {
    std::vector<std::string> extra;
    for (const NodeId node : complex.nearest->extra) extra.push_back(network.node_names[node]);
    fields += fmt::format(R"(,"nearest":{},"overlap":{:.4g},"extra":{},"missing":{})",
                          json_string(complex.nearest->name), complex.nearest->overlap,
                          report::json_strings(extra), report::json_strings(complex.nearest->missing));
  }
  if (complex.screening) {
    fields += fmt::format(R"(,"screen":"{}","patterns":{})", complex.screening->passed ? "pass" : "fail",
                          report::json_strings(complex.screening->patterns));
  }
  return fields;
}

}  // namespace

std::string report_page(const Network& network, std::span<const Community> communities,
                        const ReportOptions& options) {
  return seed_page(network, communities, {}, options);
}

std::string report_page(LocalModel& model, std::span<const Community> communities, LocalOptions search,
                        const ReportOptions& options) {
  std::vector<SeedSet> sets;
  std::size_t largest = 0;
  for (const Community& community : communities) {
    largest = std::max(largest, community.members.size());
    if (community.level > 1 && !sets.empty()) continue;
    if (sets.size() == kMostFullCurves) return report_page(model.network(), communities, options);
    SeedSet& set = sets.emplace_back(SeedSet{community.name, {}});
    for (const Member& member : community.members) {
      if (member.is_seed) set.nodes.push_back(member.node);
    }
    std::ranges::sort(set.nodes);
  }
  if (search.method == Method::automatic && sets.size() == 1) search.method = Method::exact;
  search.cut = {Cut::Kind::top,
                static_cast<std::uint32_t>(std::clamp(3 * largest, kShortestRanking, kLongestRanking))};
  search.resolution.reset();
  search.nested = false;
  search.scale = Scale::automatic;
  std::vector<Community> rankings;
  model.scan(sets, search, [&](std::span<const Community> batch) {
    rankings.insert(rankings.end(), batch.begin(), batch.end());
  });
  return seed_page(model.network(), communities, rankings, options);
}

std::string report_page(const Network& network, const HiddenResult& result, const ReportOptions& options) {
  const std::vector<std::string> names = community_names(result.communities);
  std::vector<Entry> entries;
  for (const HiddenCommunity& one : result.communities) {
    entries.push_back(
        {names[entries.size()], one.members,
         fmt::format(
             R"(,"stratum":{},"level":{},"parent":{},"modularity":{:.4g},"hiddenness":{:.4g},"reproducibility":{})",
             one.stratum, one.level, one.parent ? fmt::to_string(*one.parent) : "null", one.modularity,
             one.hiddenness, number_or_null(one.reproducibility))});
  }
  std::vector<std::string> strata;
  for (const Stratum& stratum : result.strata) {
    strata.push_back(fmt::format(R"({{"modularity":{:.4g},"agreement":{}}})", stratum.modularity,
                                 number_or_null(stratum.agreement)));
  }
  return report::fill_page(
      "hidden", network, entries,
      fmt::format(R"(,"choice":{},"strata":[{}])", json_string(result.choice), fmt::join(strata, ",")),
      options);
}

std::string report_page(const Network& network, const ComplexResult& result, const ReportOptions& options) {
  std::vector<Entry> entries;
  for (const Complex& complex : result.complexes) {
    entries.push_back({fmt::format("C{}", complex.rank), complex.members,
                       fmt::format(R"(,"rank":{},"score":{:.4g},"density":{:.4g},"hiddenness":{:.4g}{})",
                                   complex.rank, complex.score, complex.density, complex.hiddenness,
                                   result.compared ? known_fields(network, complex) : "")});
  }
  return report::fill_page("complexes", network, entries, "", options);
}

std::string report_page(const Network& network, const ModuleResult& result, const ReportOptions& options) {
  std::vector<Entry> entries;
  for (const Module& one : result.modules) {
    const std::size_t rank = entries.size() + 1;
    entries.push_back(
        {fmt::format("M{}", rank), one.members,
         fmt::format(
             R"(,"rank":{},"score":{:.4g},"support":{},"density":{:.4g},"parent":{},"shares":[{:.3g}])", rank,
             one.score, one.seeds.size(), one.density, one.parent ? fmt::to_string(*one.parent) : "null",
             fmt::join(one.shares, ","))});
  }
  return report::fill_page("modules", network, entries, "", options);
}

}  // namespace stratawalk
