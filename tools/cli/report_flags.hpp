// --report and --sets, which the commands that find or rank things share.
#pragma once

#include <functional>

#include "network_flags.hpp"
#include "stratawalk/report.hpp"

namespace stratawalk::cli {

struct ReportFlags {
  std::string path;
  std::vector<std::string> sets;

  /// `inputs`, and the files that the report reads.
  std::vector<std::string> with_sets(std::vector<std::string> inputs) const;
};

void add_report_flags(CLI::App& app, ReportFlags& flags);

/// Does nothing unless a report was asked for. Whatever can be wrong with it shows before the search.
class ReportFile {
 public:
  ReportFile(const ReportFlags& flags, const CommonFlags& common, std::span<const std::string> inputs);

  bool wanted() const { return file_.has_value(); }
  void read_sets(const RunInputs& read);
  /// The record to write the result with, which gives CX2 the enrichment of those sets.
  RunRecord annotating(RunRecord record, const Network& network) const;
  /// Call it once the result is committed, so that a page that is too large loses nothing.
  void write(const RunRecord& record, const std::function<std::string(const ReportOptions&)>& make_page);

 private:
  const ReportFlags& flags_;
  bool is_cx2_;
  std::optional<OutputFile> file_;
  ReportOptions options_;
};

}  // namespace stratawalk::cli
