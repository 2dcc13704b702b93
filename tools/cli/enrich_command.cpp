#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/enrich.hpp"

namespace stratawalk::cli {
namespace {

struct EnrichFlags {
  NetworkFlags network;
  CommonFlags common;
  EnrichOptions options;
  std::string found;
  std::vector<std::string> sets;
  std::string background;
};

RunRecord record_of(const EnrichFlags& flags) {
  RunRecord record = run_record("enrich", flags.network, flags.common);
  record.inputs.insert(record.inputs.begin(), flags.sets.begin(), flags.sets.end());
  record.inputs.insert(record.inputs.begin(), flags.found);
  if (!flags.background.empty()) record.inputs.push_back(flags.background);
  described(flags.options).record(record);
  return record;
}

void run_enrich(EnrichFlags& flags) {
  flags.options.check();
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  const RunRecord record = record_of(flags);
  OutputFile file(flags.common.output, record.inputs);
  std::vector<std::string> set_files = flags.sets;
  set_files.insert(set_files.end(), {flags.found, flags.background});
  const RunInputs read(flags.network, flags.common, console, set_files);
  ComparedSets sets = read.sets.read_compared(
      flags.found, SetUse::communities, {flags.sets.begin(), flags.sets.end()},
      flags.background.empty() ? std::nullopt : std::optional<SetSource>(flags.background));
  if (read.sets.network != nullptr) sets.background = background_of(read.network, sets.reference);

  console.watch(flags.common.run);
  const EnrichResult result =
      enrich(sets.found, sets.reference, std::move(sets.background), flags.options, flags.common.run);
  write_enrichment(file, format, result, record, flags.common.run.threads);
  file.commit();
  for (const std::string& warning : result.warnings) console.warn(warning);
  console.finish(fmt::format(
      "{} results with q up to {}, from {} communities and {} sets in a background of {}", result.rows.size(),
      flags.options.max_q, sets.found.size(), result.sets.size(), result.background.size()));
}

}  // namespace

void add_enrich(CLI::App& app) {
  const auto flags = std::make_shared<EnrichFlags>();
  CLI::App& command = *app.add_subcommand("enrich", "Test communities for over-represented gene sets");
  command.add_option("FOUND", flags->found, "Communities, or a list of genes")->required()->type_name("FILE");
  add_list(command, "--sets", flags->sets, "SETS", "Gene sets, such as a GMT file; repeatable")->required();
  CLI::Option* network =
      command.add_option("--network", flags->network.paths, "Its nodes are the background")
          ->type_name("FILE")
          ->default_str("");
  command.add_option("--background", flags->background, "Or these genes are")
      ->type_name("FILE")
      ->excludes(network);
  add_options(command, describe(flags->options));
  add_reading_flags(command, flags->network);
  add_output_flags(command, flags->common, kTableFormats);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_enrich(*flags); });
}

}  // namespace stratawalk::cli
