#include "report_flags.hpp"

#include <fmt/format.h>

#include "stratawalk/enrich.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::cli {

std::vector<std::string> ReportFlags::with_sets(std::vector<std::string> inputs) const {
  inputs.insert(inputs.end(), sets.begin(), sets.end());
  return inputs;
}

void add_report_flags(CLI::App& app, ReportFlags& flags) {
  app.add_option("--report", flags.path, "Also write a web page with figures, which works offline")
      ->type_name("FILE.html")
      ->group("Output");
  add_list(app, "--sets", flags.sets, "SETS",
           "Gene sets whose enrichment the page, or CX2, shows; repeatable")
      ->group("Output");
}

ReportFile::ReportFile(const ReportFlags& flags, const CommonFlags& common,
                       std::span<const std::string> inputs)
    : flags_(flags), is_cx2_(common.output_format() == Format::cx2) {
  if (flags.path.empty() && !flags.sets.empty() && !is_cx2_)
    throw InputError("--sets requires --report, or output as CX2; for a table, use `enrich`");
  if (flags.path.empty()) return;
  // `--report a.tsv b.tsv`, with the page's name forgotten, must not replace a layer.
  const std::string name = CLI::detail::to_lower(flags.path);
  if (!name.ends_with(".html") && !name.ends_with(".htm") && !name.ends_with(".html.gz")) {
    throw InputError(fmt::format("--report {}: the report is a web page; end its name in .html", flags.path));
  }
  require_another_file("--report", flags.path, common);
  file_.emplace(flags.path, inputs);
  options_.threads = common.run.threads;
}

void ReportFile::read_sets(const RunInputs& read) {
  options_.sets = read.references(flags_.sets);
  if (!options_.sets.empty())
    enrich({}, options_.sets, background_of(read.network));  // Refuses other identifiers.
}

RunRecord ReportFile::annotating(RunRecord record, const Network& network) const {
  if (is_cx2_ && !options_.sets.empty())
    record.annotate = best_sets_of(options_.sets, background_of(network, options_.sets));
  return record;
}

void ReportFile::write(const RunRecord& record,
                       const std::function<std::string(const ReportOptions&)>& make_page) {
  if (!file_) return;
  options_.record = record;
  options_.record.inputs = flags_.with_sets(record.inputs);
  file_->write(make_page(options_));
  file_->commit();
}

}  // namespace stratawalk::cli
