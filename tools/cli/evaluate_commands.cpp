// `evaluate` and `validate`.
#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/evaluate.hpp"
#include "stratawalk/validate.hpp"
#include "walk_flags.hpp"

namespace stratawalk::cli {
namespace {

struct EvaluateFlags {
  NetworkFlags network;
  CommonFlags common;
  EvaluateOptions options;
  std::string found, reference;
  bool per_set = false;
};

struct ValidateFlags {
  NetworkFlags network;
  CommonFlags common;
  ValidateOptions options;
  std::string seeds;
};

void add_score_output_flags(CLI::App& command, CommonFlags& flags) {
  add_output_flags(command, flags);
  add_choice(command, "--format", flags.format, {{"tsv", Format::tsv}, {"json", Format::json}},
             "By default from the output's extension, else tsv")
      ->group("Output");
  command
      .add_flag_callback(
          "--json", [&flags] { flags.format = Format::json; }, "The same as --format json")
      ->group("Output");
}

Format score_format(const CommonFlags& flags) {
  const Format format = flags.output_format();
  if (format == Format::tsv || format == Format::json) return format;
  throw InputError(
      fmt::format("{}: scores are not sets or a graph; end the name in .tsv or .json", flags.output));
}

void run_evaluate(EvaluateFlags& flags) {
  EvaluateOptions& options = flags.options;
  options.threads = flags.common.run.threads;
  options.check();
  const Format format = score_format(flags.common);
  Console console(flags.common.quiet);
  RunRecord record = run_record("evaluate", flags.network, flags.common);
  record.inputs.insert(record.inputs.begin(), {flags.found, flags.reference});
  record.parameters.insert(record.parameters.end(), {{"as", name_of(options.protocol)},
                                                     {"top", std::uint64_t{options.top}},
                                                     {"min_size", std::uint64_t{options.min_size}},
                                                     {"match", options.match}});
  OutputFile file(flags.common.output, record.inputs);
  std::optional<Network> loaded;
  if (!flags.network.paths.empty()) loaded = load_network(flags.network, flags.common, console);
  const Network* network = loaded ? &*loaded : nullptr;
  const std::vector<NamedSet> found = read_found(flags.found, network);
  const std::vector<NamedSet> reference =
      loaded ? read_sets(flags.reference, *loaded) : read_sets(flags.reference);
  const Evaluation evaluation = evaluate(found, reference, network, options);
  for (const std::string& warning : evaluation.warnings) console.warn(warning);
  write_evaluation(file, format, evaluation, flags.per_set, record);
  file.commit();
  console.finish(fmt::format("scored {} of {} {} against {} of {} reference sets", evaluation.found,
                             found.size(),
                             evaluation.protocol == Protocol::seeds ? "seed communities" : "found sets",
                             evaluation.references.size(), reference.size()));
}

void run_validate(ValidateFlags& flags) {
  const ValidateOptions& options = flags.options;
  options.check();
  const Format format = score_format(flags.common);
  Console console(flags.common.quiet);
  RunRecord record = run_record("validate", flags.network, flags.common);
  record.inputs.push_back(flags.seeds);
  record_walk(options.model, options.search, record);
  record.parameters.emplace_back("folds", std::uint64_t{options.folds});
  OutputFile file(flags.common.output, record.inputs);
  const Network network = load_network(flags.network, flags.common, console);
  const std::vector<NamedSet> named = read_seeds(flags.seeds, network);
  MatchedSeeds matched = match_seeds(network, named, flags.seeds);
  if (!matched.warning.empty()) console.warn(matched.warning);
  // A plain list is one set.
  if (std::ranges::all_of(named, [](const NamedSet& set) { return set.members.size() == 1; }))
    matched.sets = {join_seeds(network, matched.sets, flags.seeds)};

  console.watch(flags.common.run);
  const Validation validation = validate(network, matched.sets, options, flags.common.run);
  for (const std::string& warning : validation.warnings) console.warn(warning);
  write_validation(file, format, validation, record);
  file.commit();
  console.say(validation.verdict());
  console.finish(fmt::format("held out {} seeds on {}", validation.mean.seeds, validation.device));
}

}  // namespace

void add_evaluate(CLI::App& app) {
  const auto flags = std::make_shared<EvaluateFlags>();
  CLI::App& command = *app.add_subcommand("evaluate", "Score found communities against reference sets");
  command.add_option("FOUND", flags->found, "Output of this or another tool")->required()->type_name("FILE");
  command.add_option("--reference", flags->reference, "The known sets")->required()->type_name("FILE");
  CLI::Option* network = command
                             .add_option("--network", flags->network.paths,
                                         "Cuts the reference down to its nodes, and gives hiddenness")
                             ->type_name("FILE")
                             ->default_str("");
  add_choice(command, "--as", flags->options.protocol,
             "auto takes sets that are each named after a member as seeds' communities");
  command.add_option("--top", flags->options.top, "Score only the first so many; 0 for all");
  command.add_option("--min-size", flags->options.min_size,
                     "Smaller reference sets and predictions do not count");
  command.add_option("--match", flags->options.match, "Sets match where |A∩B|²/(|A||B|) is above this");
  command.add_flag("--per-set", flags->per_set, "Give each reference set's scores");
  add_reading_flags(command, flags->network);
  for (CLI::Option* option : command.get_options()) {
    if (option->get_group() == "Reading") option->needs(network);
  }
  add_score_output_flags(command, flags->common);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_evaluate(*flags); });
}

void add_validate(CLI::App& app) {
  const auto flags = std::make_shared<ValidateFlags>();
  ValidateOptions& options = flags->options;
  options.search.method = Method::exact;
  CLI::App& command = *app.add_subcommand("validate", "Measure how well walks recover held-out seeds");
  command.add_option("--seeds", flags->seeds, "Names, one a line, or GMT sets")
      ->required()
      ->type_name("FILE");
  command.add_option("--folds", options.folds, "Parts that a set is split into, each held out in turn");
  command.add_option("--top", options.top, "The ranks at which recall is read")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("K,...");
  command.add_flag_callback(
      "--no-layers", [&options] { options.by_layer = false; },
      "Skip leaving out each layer, and each layer's degree");
  add_network_flags(command, flags->network);
  add_walk_flags(command, options.model, options.search);
  add_score_output_flags(command, flags->common);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_validate(*flags); });
}

}  // namespace stratawalk::cli
