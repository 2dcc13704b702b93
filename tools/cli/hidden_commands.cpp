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

/// A flag that takes a positive number, or `auto` for the 0 that options use.
void add_count_or_auto(CLI::App& app, const std::string& flag, int& value, const std::string& help) {
  const auto assign = [&value, flag](const std::string& word) {
    value = 0;
    if (CLI::detail::to_lower(word) == "auto" || (CLI::detail::lexical_cast(word, value) && value > 0))
      return;
    throw CLI::ValidationError(flag, fmt::format("give auto or a whole number from 1, not '{}'", word));
  };
  app.add_option_function<std::string>(flag, assign, help)->type_name("auto|N")->default_str("auto");
}

void add_hidden_flags(CLI::App& app, HiddenOptions& options) {
  const std::string group = app.option_defaults()->get_group();
  app.option_defaults()->group("HirHide");
  add_choice(app, "--base", options.base, "The algorithm that finds each stratum and level");
  add_count_or_auto(app, "--strata", options.strata,
                    "auto: the most, up to 4, that an independent run finds again");
  add_count_or_auto(app, "--levels", options.levels, "The most levels in a stratum; 1 is HiCode");
  app.add_option("--split-size", options.split_size, "Stop subdividing once the mean size is under this");
  add_count_or_auto(app, "--split-tries", options.split_tries,
                    "Keep the best of so many splits; 1 is the plain base algorithm");
  app.add_option("--rounds", options.rounds, "The most rounds of refinement");
  add_choice(app, "--weaken", options.weaken, "Scale, thin out or delete the edges inside found communities");
  add_choice(app, "--weaken-at", options.weaken_at, "Which communities of a stratum are weakened");
  add_choice(app, "--subdivide-on", options.subdivide_on,
             "auto weakens the other strata only where they cut across this one");
  app.add_option("--repeats", options.repeats, "Independent runs that measure reproducibility; 0 for none");
  app.option_defaults()->group(group);
}

RunRecord record_of(const HiddenFlags& flags) {
  const HiddenOptions& options = flags.options;
  const auto count = [](int value) { return RunRecord::Value(static_cast<std::uint64_t>(value)); };
  const auto count_or_auto = [&](int value) {
    return value == 0 ? RunRecord::Value(std::string("auto")) : count(value);
  };
  RunRecord record = run_record("hidden", flags.network, flags.common);
  record.parameters.insert(record.parameters.end(), {{"base", name_of(options.base)},
                                                     {"strata", count_or_auto(options.strata)},
                                                     {"levels", count_or_auto(options.levels)},
                                                     {"split_size", count(options.split_size)},
                                                     {"split_tries", count_or_auto(options.split_tries)},
                                                     {"rounds", count(options.rounds)},
                                                     {"weaken", name_of(options.weaken)},
                                                     {"weaken_at", name_of(options.weaken_at)},
                                                     {"subdivide_on", name_of(options.subdivide_on)},
                                                     {"repeats", count(options.repeats)}});
  return record;
}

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
}

void run_hidden(HiddenFlags& flags) {
  flags.options.check();
  Console console(flags.common.quiet);
  const std::vector<std::string> inputs = flags.report.with_sets(flags.network.inputs());
  OutputFile file(flags.common.output, inputs);
  ReportFile report(flags.report, flags.common, inputs);
  const Network network = load_network(flags.network, flags.common, console);
  report.read_sets(network, console);
  RunOptions run = flags.common.run;
  console.watch(run);
  const HiddenResult result = find_hidden(network, flags.options, run);
  write_hidden(file, flags.common.output_format(), network, result, record_of(flags));
  file.commit();
  report.write(record_of(flags),
               [&](const ReportOptions& page) { return report_page(network, result, page); });
  summarise(console, result);
  console.finish(fmt::format("{} communities on {}", result.communities.size(), result.device));
}

}  // namespace

void add_hidden(CLI::App& app) {
  const auto flags = std::make_shared<HiddenFlags>();
  CLI::App& command =
      *app.add_subcommand("hidden", "Find hidden strata of communities, and the levels inside each");
  add_network_flags(command, flags->network);
  add_hidden_flags(command, flags->options);
  add_output_flags(command, flags->common);
  add_format_flag(command, flags->common);
  add_report_flags(command, flags->report);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_hidden(*flags); });
}

}  // namespace stratawalk::cli
