#include <fmt/format.h>

#include "commands.hpp"
#include "report_flags.hpp"
#include "stratawalk/modules.hpp"

namespace stratawalk::cli {
namespace {

struct ModuleFlags {
  NetworkFlags network;
  CommonFlags common;
  ReportFlags report;
  ModelOptions model;
  LocalOptions search;
  ModuleOptions options;
  std::string scan;
};

RunRecord record_of(const ModuleFlags& flags) {
  RunRecord record = run_record("modules", flags.network, flags.common);
  described(flags.options).record(record);
  if (flags.scan.empty()) {
    record_search(flags.model, flags.search, record);
  } else {
    record.inputs.push_back(flags.scan);
    record.parameters.emplace_back("scan", flags.scan);
  }
  return record;
}

void run_modules(ModuleFlags& flags) {
  described(flags.options).check();
  flags.model.check();
  flags.search.check();
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  const RunRecord record = record_of(flags);
  const std::vector<std::string> inputs = flags.report.with_sets(record.inputs);
  OutputFile file(flags.common.output, inputs);
  ReportFile report(flags.report, flags.common, inputs);
  const RunInputs read(flags.network, flags.common, console, flags.report.with_sets({flags.scan}));
  report.read_sets(read);

  console.watch(flags.common.run);
  ModuleResult result;
  if (flags.scan.empty()) {
    LocalModel model(read.network, flags.model, flags.common.run);
    result = find_modules(model, flags.search, flags.options);
  } else {
    result = merge_scan(read.network, read.sets.read(flags.scan, SetUse::communities), flags.options,
                        flags.common.run);
  }
  for (const std::string& warning : result.warnings) console.warn(warning);
  write_table(file, format, modules_table(read.network, result), report.annotating(record, read.network),
              flags.common.run.threads);
  file.commit();
  report.write(record, [&](const ReportOptions& page) { return report_page(read.network, result, page); });
  if (result.modules.empty() && result.candidates > 0)
    console.say(
        "no candidate is denser than a random network with these degrees would give; --fdr 1 lists them "
        "anyway");
  console.finish(fmt::format("{} modules, from {} candidates in {} communities{}", result.modules.size(),
                             result.candidates, result.communities,
                             result.device.empty() ? "" : ", scanned on " + result.device));
}

}  // namespace

void add_modules(CLI::App& app) {
  const auto flags = std::make_shared<ModuleFlags>();
  flags->search.method = Method::walk;
  CLI::App& command =
      *app.add_subcommand("modules", "Merge a scan of every node into a ranked list of distinct modules");
  add_network_flags(command, flags->network);
  CLI::Option* saved =
      command.add_option("--scan", flags->scan, "Merge this saved scan of the network, and walk no more")
          ->type_name("FILE");
  add_options(command, describe(flags->options));
  const std::size_t before_walk_flags = command.get_options().size();
  add_options(command, describe(flags->search));
  add_options(command, describe(flags->model));
  const std::vector<CLI::Option*> all = command.get_options();
  for (CLI::Option* of_walk : std::span(all).subspan(before_walk_flags)) saved->excludes(of_walk);
  add_output_flags(command, flags->common, kSetFormats);
  add_report_flags(command, flags->report);
  add_run_flags(command, flags->common, true);
  command.callback([flags] { run_modules(*flags); });
}

}  // namespace stratawalk::cli
