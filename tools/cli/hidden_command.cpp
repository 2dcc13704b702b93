#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "report_flags.hpp"
#include "stratawalk/hidden.hpp"

namespace stratawalk::cli {
namespace {

struct HiddenFlags {
  NetworkFlags network;
  CommonFlags common;
  ReportFlags report;
  HiddenOptions options;
};

void summarise(Console& console, const HiddenResult& result) {
  if (!result.choice.empty()) console.say(result.choice);
  std::vector<std::vector<int>> counts(result.strata.size());
  for (const HiddenCommunity& community : result.communities) {
    std::vector<int>& by_level = counts[community.stratum - 1];
    by_level.resize(community.level);
    ++by_level.back();
  }
  for (std::size_t at = 0; at < counts.size(); ++at) {
    const Stratum& stratum = result.strata[at];
    console.say(fmt::format("stratum {}: modularity {:.4f}{}; communities by level: {}", at + 1,
                            stratum.modularity,
                            stratum.agreement ? fmt::format(", agreement {:.2f}", *stratum.agreement) : "",
                            counts[at].empty() ? "none" : fmt::to_string(fmt::join(counts[at], ", "))));
  }
  if (result.found > result.communities.size()) {
    console.say(
        fmt::format("left out {} communities that do not recur or do not beat chance; --keep all lists them",
                    result.found - result.communities.size()));
  }
}

void run_hidden(HiddenFlags& flags) {
  flags.options.check();
  const Format format = flags.common.output_format();
  RunRecord record = run_record("hidden", flags.network, flags.common);
  describe(flags.options).record(record);
  Console console(flags.common.quiet);
  const std::vector<std::string> inputs = flags.report.with_sets(flags.network.inputs());
  OutputFile file(flags.common.output, inputs);
  ReportFile report(flags.report, flags.common, inputs);
  const RunInputs read(flags.network, flags.common, console, flags.report.sets);
  const Network& network = read.network;
  if (network.is_directed()) console.warn("`hidden` does not use direction");
  report.read_sets(read);
  RunOptions run = flags.common.run;
  console.watch(run);
  const HiddenResult result = find_hidden(network, flags.options, run);
  write_hidden(file, format, network, result, report.annotating(record, network));
  file.commit();
  report.write(record, [&](const ReportOptions& page) { return report_page(network, result, page); });
  summarise(console, result);
  console.finish(fmt::format("{} communities on {}", result.communities.size(), result.device));
}

}  // namespace

void add_hidden(CLI::App& app) {
  const auto flags = std::make_shared<HiddenFlags>();
  CLI::App& command =
      *app.add_subcommand("hidden", "Find hidden strata of communities, and the levels inside each");
  add_network_flags(command, flags->network);
  add_options(command, describe(flags->options));
  add_output_flags(command, flags->common, kSetFormats);
  add_report_flags(command, flags->report);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_hidden(*flags); });
}

}  // namespace stratawalk::cli
