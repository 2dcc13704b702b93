// A result as one web page, which works offline and loads nothing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stratawalk/compare.hpp"
#include "stratawalk/complexes.hpp"
#include "stratawalk/hidden.hpp"
#include "stratawalk/local.hpp"
#include "stratawalk/modules.hpp"
#include "stratawalk/rank.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk {

struct ReportOptions {
  std::vector<NamedSet> sets = {};  ///< Each community is tested for them, against the network's nodes.
  RunRecord record = {};            ///< Shown at the page's foot.
  int threads = 0;                  ///< 0: every core.
};

/// Members, and edges among them, that a page may hold. Past it, `report_page` throws InputError.
inline constexpr std::size_t kMostReportItems = 20'000'000;
/// The most seed sets whose score curves go on beyond the cut.
inline constexpr std::size_t kMostFullCurves = 200;

/// Seed communities. Their score curves show only their members.
std::string report_page(const Network& network, std::span<const Community> communities,
                        const ReportOptions& options = {});

/// The same, but asks `model`, which found them with `search`, for the scores beyond each cut. The seeds
/// must not have been weighted.
std::string report_page(LocalModel& model, std::span<const Community> communities, LocalOptions search,
                        const ReportOptions& options = {});

std::string report_page(const Network& network, const HiddenResult& result,
                        const ReportOptions& options = {});

std::string report_page(const Network& network, const ComplexResult& result,
                        const ReportOptions& options = {});

std::string report_page(const Network& network, const ModuleResult& result,
                        const ReportOptions& options = {});

/// `network` is the first of the two.
std::string report_page(const Network& network, const Comparison& comparison,
                        const ReportOptions& options = {});

/// The most candidates of a set that its page shows.
inline constexpr std::size_t kMostReportedCandidates = 200;

/// Each set's first candidates with their paths from the seeds, and its layers' weights.
std::string report_page(const RankResult& result, const ReportOptions& options = {});

}  // namespace stratawalk
