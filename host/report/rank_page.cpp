// page/candidates.js reads what this writes.
#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/report/page_data.hpp"

namespace stratawalk {
namespace {

std::string candidate_object(const Network& network, const Candidate& candidate, const Explanation& why) {
  const auto name = [&](NodeId node) {
    return node == Candidate::kNone ? "null" : json_string(network.node_names[node]);
  };
  std::vector<std::string> paths;
  paths.reserve(why.paths.size());
  for (const Explanation::Path& path : why.paths) {
    paths.push_back(fmt::format(R"({{"seed":{},"via":{},"layer":{},"share":{:.3g}}})", name(path.seed),
                                name(path.via.value_or(Candidate::kNone)), path.layer, path.share));
  }
  return fmt::format(
      R"({{"score":{:.4g},"p":{:.3g},"q":{:.3g},"seed":{},"layer":{},"seedCount":{},"paths":[{}]}})",
      candidate.score, candidate.p, candidate.q, name(candidate.best_seed),
      static_cast<std::int32_t>(candidate.best_layer), why.seeds.size(), fmt::join(paths, ","));
}

}  // namespace

std::string report_page(const RankResult& result, const ReportOptions& options) {
  RunOptions run;
  run.threads = options.threads;
  const auto explanations = explain_first(result, kMostReportedCandidates, run);
  std::vector<report::Entry> entries;
  for (const SetRanking& set : result.sets) {
    report::Entry entry{set.seeds.name, {}, ""};
    std::vector<std::string> objects;
    for (const Explanation& why : explanations[entries.size()]) {
      const Candidate& candidate = set.candidates[objects.size()];
      entry.members.push_back(candidate.node);
      objects.push_back(candidate_object(*result.network, candidate, why));
    }
    entry.fields = fmt::format(
        R"(,"seedCount":{},"setP":{},"tested":{},"significant":{},"weights":[{:.3g}],"candidates":[{}])",
        set.seeds.nodes.size(), set.set_p ? fmt::format("{:.3g}", *set.set_p) : "null", set.tested,
        set.significant, fmt::join(set.layer_weights, ","), fmt::join(objects, ","));
    entries.push_back(std::move(entry));
  }
  return report::fill_page("rank", *result.network, entries, "", options);
}

}  // namespace stratawalk
