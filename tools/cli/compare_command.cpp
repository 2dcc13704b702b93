#include <fmt/format.h>

#include "commands.hpp"
#include "report_flags.hpp"
#include "stratawalk/compare.hpp"

namespace stratawalk::cli {
namespace {

struct CompareFlags {
  NetworkFlags network;
  std::vector<std::string> against;
  CommonFlags common;
  ReportFlags report;
  CompareOptions options;
};

void run_compare(CompareFlags& flags) {
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  NetworkFlags other = flags.network;
  other.paths = flags.against;
  RunRecord record = run_record("compare", flags.network, flags.common);
  for (std::string& file : other.inputs()) record.inputs.push_back(std::move(file));
  record.parameters.emplace_back("against", fmt::to_string(fmt::join(flags.against, "; ")));
  described(flags.options).record(record);
  record_search(flags.options.model, flags.options.search, record);
  OutputFile file(flags.common.output, record.inputs);
  ReportFile report(flags.report, flags.common, record.inputs);
  const RunInputs first(flags.network.without_settings_of(other.paths), flags.common, console);
  const RunInputs second(other.without_settings_of(flags.network.paths), flags.common, console);

  console.watch(flags.common.run);
  const Comparison result = compare(first.network, second.network, flags.options, flags.common.run);
  write_table(file, format, comparison_table(result), record, flags.common.run.threads);
  file.commit();
  report.write(record, [&](const ReportOptions& page) { return report_page(first.network, result, page); });
  console.say(result.verdict());
  console.finish("compared on " + result.device);
}

}  // namespace

void add_compare(CLI::App& app) {
  const auto flags = std::make_shared<CompareFlags>();
  flags->options.search.method = Method::walk;
  CLI::App& command =
      *app.add_subcommand("compare", "Rank nodes by how much their surroundings differ between two networks");
  add_network_flags(command, flags->network);
  command.add_option("--against", flags->against, "The files of the other network")
      ->required()
      ->type_name("FILE")
      ->default_str("");
  add_options(command, describe(flags->options));
  add_options(command, describe(flags->options.search));
  add_options(command, describe(flags->options.model));
  command.remove_option(command.get_option("--nested"));
  add_output_flags(command, flags->common, kTableFormats);
  add_report_flags(command, flags->report);
  command.remove_option(command.get_option("--sets"));
  add_run_flags(command, flags->common, true);
  command.callback([flags] { run_compare(*flags); });
}

}  // namespace stratawalk::cli
