// page/candidates.js reads what this writes.
#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/report/page_data.hpp"

namespace stratawalk {
namespace {

std::string candidate_object(const Network& network, const ExplainedCandidate& explained) {
  const Candidate& candidate = explained.candidate;
  const Explanation& why = explained.explanation;
  const auto name = [&](NodeId node) {
    return node == Candidate::kNone ? "null" : json_string(network.node_names[node]);
  };
  std::vector<std::string> paths;
  paths.reserve(why.paths.size());
  for (const Explanation::Path& path : why.paths) {
    paths.push_back(fmt::format(R"({{"seed":{},"via":{},"types":[{},{}],"layer":{},"share":{:.3g}{}}})",
                                name(path.seed), name(path.via.value_or(Candidate::kNone)),
                                network.type_of(path.seed), network.type_of(path.via.value_or(path.seed)),
                                path.layer, path.share, path.is_chain ? R"(,"isChain":true)" : ""));
  }
  return fmt::format(
      R"({{"rank":{},"isLinked":{},"score":{:.4g},"p":{:.3g},"q":{:.3g},"seed":{},"layer":{},"seedCount":{},"paths":[{}]}})",
      explained.rank, candidate.is_linked, candidate.score, candidate.p, candidate.q,
      name(candidate.best_seed), static_cast<std::int32_t>(candidate.best_layer), why.seeds.size(),
      fmt::join(paths, ","));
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
    for (const ExplainedCandidate& one : explanations[entries.size()]) {
      entry.members.push_back(one.candidate.node);
      objects.push_back(candidate_object(*result.network, one));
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
