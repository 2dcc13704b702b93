#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "report_flags.hpp"
#include "stratawalk/complexes.hpp"

namespace stratawalk::cli {
namespace {

struct ComplexFlags {
  NetworkFlags network;
  CommonFlags common;
  ReportFlags report;
  ComplexOptions options;
  std::vector<std::string> known;
  std::vector<std::string> candidates;
  bool genetic = false;

  std::vector<std::string> set_files(std::vector<std::string> files = {}) const {
    for (const auto* more : {&known, &candidates}) files.insert(files.end(), more->begin(), more->end());
    return files;
  }
  std::vector<std::string> inputs() const { return set_files(network.inputs()); }
};

RunRecord record_of(const ComplexFlags& flags) {
  RunRecord record = run_record("complexes", flags.network, flags.common);
  record.inputs = flags.inputs();
  described(flags.options).record(record);
  record.parameters.insert(record.parameters.end(),
                           {{"genetic", flags.genetic},
                            {"known", fmt::to_string(fmt::join(flags.known, "; "))},
                            {"candidates", fmt::to_string(fmt::join(flags.candidates, "; "))}});
  return record;
}

void summarise(Console& console, const ComplexOptions& options, const ComplexResult& result) {
  if (options.top == 0) {
    console.say(
        fmt::format("{} candidates; listing those that score {:.3g} or more, at a false discovery rate of at "
                    "most {}; --top N sets the length",
                    result.candidates, result.least_score, options.fdr));
  } else if (result.ranked < static_cast<std::size_t>(options.top)) {
    console.say(fmt::format("--top {}: there are only {} distinct complexes", options.top, result.ranked));
  }
  if (!result.compared || result.ranked == 0) return;
  const auto known = std::ranges::count_if(result.complexes, &Complex::known);
  if (!options.screened_only) console.say(fmt::format("{} known, {} new", known, result.ranked - known));
  if (result.trained_on == 0) {
    return console.warn(
        "new complexes are not screened: that needs ten known ones that are connected in the network, and "
        "subgraphs unlike them");
  }
  const auto passed = std::ranges::count_if(
      result.complexes, [](const Complex& one) { return one.screening && one.screening->passed; });
  console.say(
      fmt::format("{} new ones pass the screen, learned from {} known complexes", passed, result.trained_on));
}

void run_complexes(ComplexFlags& flags) {
  described(flags.options).check();
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  const std::vector<std::string> inputs = flags.report.with_sets(flags.inputs());
  OutputFile file(flags.common.output, inputs);
  ReportFile report(flags.report, flags.common, inputs);
  RunInputs read(flags.network, flags.common, console, flags.report.with_sets(flags.set_files()));
  Network& network = read.network;
  if (network.is_directed()) console.warn("`complexes` does not use direction");
  if (!flags.genetic && flags.network.layers.empty()) {
    const std::size_t edges = network.edge_count();
    const std::vector<std::string> removed = remove_genetic_layers(network);
    if (!removed.empty()) {
      console.say(fmt::format("left out {} genetic interactions (layer {}); --genetic keeps them",
                              edges - network.edge_count(), fmt::join(removed, ", ")));
    }
  }
  ComplexOptions& options = flags.options;
  options.known = read.references(flags.known);
  options.candidates = read.references(flags.candidates);
  report.read_sets(read);
  RunOptions run = flags.common.run;
  console.watch(run);
  const ComplexResult result = find_complexes(network, options, run);
  write_complexes(file, format, network, result, report.annotating(record_of(flags), network));
  file.commit();
  report.write(record_of(flags),
               [&](const ReportOptions& page) { return report_page(network, result, page); });
  summarise(console, options, result);
  console.finish(fmt::format("{} complexes on {}", result.complexes.size(), result.device));
}

}  // namespace

void add_complexes(CLI::App& app) {
  const auto flags = std::make_shared<ComplexFlags>();
  CLI::App& command =
      *app.add_subcommand("complexes", "Predict protein complexes: overlapping, non-redundant, best first");
  add_network_flags(command, flags->network);
  add_options(command, describe(flags->options));
  command.add_flag("--genetic", flags->genetic, "Keep genetic interactions");
  CLI::Option* known = add_list(command, "--known", flags->known, "SETS",
                                "Mark known complexes and screen the new; repeatable");
  command.get_option("--screened")->needs(known);
  add_list(command, "--candidates", flags->candidates, "SETS", "Rank these sets too; repeatable");
  add_run_flags(command, flags->common);
  add_output_flags(command, flags->common, kSetFormats);
  add_report_flags(command, flags->report);
  command.callback([flags] { run_complexes(*flags); });
}

}  // namespace stratawalk::cli
