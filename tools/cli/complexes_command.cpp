#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "report_flags.hpp"
#include "set_files.hpp"
#include "stratawalk/complexes.hpp"

namespace stratawalk::cli {
namespace {

const Choices<bool Ingredients::*> kIngredients = ingredient_names();

struct ComplexFlags {
  NetworkFlags network;
  CommonFlags common;
  ReportFlags report;
  ComplexOptions options;
  std::vector<std::string> known;
  std::vector<std::string> candidates;
  std::vector<std::string> without;
  bool genetic = false;

  std::vector<std::string> inputs() const {
    std::vector<std::string> files = network.inputs();
    for (const auto* more : {&known, &candidates}) files.insert(files.end(), more->begin(), more->end());
    return files;
  }
};

RunRecord record_of(const ComplexFlags& flags) {
  const auto joined = [](const std::vector<std::string>& words) {
    return fmt::to_string(fmt::join(words, "; "));
  };
  const auto top = static_cast<std::uint64_t>(flags.options.top);
  RunRecord record = run_record("complexes", flags.network, flags.common);
  record.inputs = flags.inputs();
  record.parameters.insert(record.parameters.end(),
                           {{"top", top > 0 ? RunRecord::Value(top) : std::string("auto")},
                            {"max_overlap", flags.options.max_overlap},
                            {"genetic", flags.genetic},
                            {"known", joined(flags.known)},
                            {"screened", flags.options.screened_only},
                            {"candidates", joined(flags.candidates)},
                            {"without", joined(flags.without)}});
  return record;
}

void summarise(Console& console, const ComplexOptions& options, const ComplexResult& result) {
  if (options.top == 0) {
    console.say(
        fmt::format("{} candidates; listing those that score {:.3g} or more{}; --top N sets the length",
                    result.candidates, result.least_score,
                    result.least_score > kGoodScore ? ", since lower scores are common by chance" : ""));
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
  Console console(flags.common.quiet);
  const std::vector<std::string> inputs = flags.report.with_sets(flags.inputs());
  OutputFile file(flags.common.output, inputs);
  ReportFile report(flags.report, flags.common, inputs);
  Network network = load_network(flags.network, flags.common, console);
  if (!flags.genetic && flags.network.layers.empty()) {
    const std::size_t edges = network.edge_count();
    const std::vector<std::string> removed = remove_genetic_layers(network);
    if (!removed.empty()) {
      console.say(fmt::format("left out {} genetic interactions (layer {}); --genetic keeps them",
                              edges - network.edge_count(), fmt::join(removed, ", ")));
    }
  }
  ComplexOptions& options = flags.options;
  for (const auto& ingredient : kIngredients) {
    options.ingredients.*ingredient.second = std::ranges::count(flags.without, ingredient.first) == 0;
  }
  options.known = read_set_files(flags.known, &network, console);
  options.candidates = read_set_files(flags.candidates, &network, console);
  report.read_sets(network, console);
  RunOptions run = flags.common.run;
  console.watch(run);
  const ComplexResult result = find_complexes(network, options, run);
  write_complexes(file, flags.common.output_format(), network, result, record_of(flags));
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
  command
      .add_option("--top", flags->options.top,
                  "The first N of the ranking; by default, those that score well")
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1'000'000'000}).description(""))
      ->type_name("N")
      ->default_str("");
  command.add_option("--max-overlap", flags->options.max_overlap,
                     "The largest Jaccard similarity of two in the list");
  command.add_flag("--genetic", flags->genetic, "Keep genetic interactions");
  CLI::Option* known = add_list(command, "--known", flags->known, "SETS",
                                "Mark known complexes and screen the new; repeatable");
  command
      .add_flag("--screened", flags->options.screened_only,
                "Write only the new complexes that pass the screen")
      ->needs(known);
  add_list(command, "--candidates", flags->candidates, "SETS", "Rank these sets too; repeatable");
  add_list(command, "--without", flags->without, "PART", "Leave out a part of the method, to measure it")
      ->check(CLI::IsMember(kIngredients));
  add_run_flags(command, flags->common);
  add_output_flags(command, flags->common);
  add_format_flag(command, flags->common);
  add_report_flags(command, flags->report);
  command.callback([flags] { run_complexes(*flags); });
}

}  // namespace stratawalk::cli
