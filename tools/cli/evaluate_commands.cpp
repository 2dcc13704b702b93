// `evaluate` and `validate`.
#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/evaluate.hpp"
#include "stratawalk/validate.hpp"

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
  SeedOptions seed_options;
};

void run_evaluate(EvaluateFlags& flags) {
  EvaluateOptions& options = flags.options;
  options.threads = flags.common.run.threads;
  options.check();
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  RunRecord record = run_record("evaluate", flags.network, flags.common);
  record.inputs.insert(record.inputs.begin(), {flags.found, flags.reference});
  describe(options).record(record);
  OutputFile file(flags.common.output, record.inputs);
  const RunInputs read(flags.network, flags.common, console, {flags.found, flags.reference});
  const ComparedSets sets = read.sets.read_compared(flags.found, SetUse::found, {flags.reference});
  const Evaluation evaluation = evaluate(sets.found, sets.reference, read.sets.network, options);
  for (const std::string& warning : evaluation.warnings) console.warn(warning);
  write_evaluation(file, format, evaluation, flags.per_set, record);
  file.commit();
  console.finish(fmt::format("scored {} of {} {} against {} of {} reference sets", evaluation.found,
                             sets.found.size(),
                             evaluation.protocol == Protocol::seeds ? "seed communities" : "found sets",
                             evaluation.references.size(), sets.reference.size()));
}

void run_validate(ValidateFlags& flags) {
  const ValidateOptions& options = flags.options;
  options.check();
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  RunRecord record = run_record("validate", flags.network, flags.common);
  record.inputs.push_back(flags.seeds);
  record_validation(options, record);
  flags.seed_options.record(record);
  OutputFile file(flags.common.output, record.inputs);
  const RunInputs read(flags.network, flags.common, console, {flags.seeds});
  const std::vector<SeedSet> seeds = read.seeds(flags.seeds, flags.seed_options);

  console.watch(flags.common.run);
  const Validation validation = validate(read.network, seeds, options, flags.common.run);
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
  add_options(command, describe(flags->options));
  command.add_flag("--per-set", flags->per_set, "Give each reference set's scores");
  add_reading_flags(command, flags->network);
  for (CLI::Option* option : command.get_options()) {
    const bool is_for_sets_too = option->check_lname("map") || option->check_lname("columns");
    if (option->get_group() == "Reading" && !is_for_sets_too) option->needs(network);
  }
  add_output_flags(command, flags->common, kTableFormats);
  add_json_flag(command, flags->common);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_evaluate(*flags); });
}

void add_validate(CLI::App& app) {
  const auto flags = std::make_shared<ValidateFlags>();
  ValidateOptions& options = flags->options;
  options.search.method = Method::exact;
  CLI::App& command =
      *app.add_subcommand("validate", "Measure how well walks and `rank` recover held-out seeds");
  command.add_option("--seeds", flags->seeds, "Names, one a line, or GMT sets")
      ->required()
      ->type_name("FILE");
  add_options(command, describe(options));
  add_options(command, describe(flags->seed_options));
  add_network_flags(command, flags->network);
  add_options(command, describe_walk(options.search));
  add_options(command, describe(options.model));
  add_output_flags(command, flags->common, kTableFormats);
  add_json_flag(command, flags->common);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_validate(*flags); });
}

}  // namespace stratawalk::cli
