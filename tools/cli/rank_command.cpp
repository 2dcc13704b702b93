#include <fmt/format.h>

#include "commands.hpp"
#include "report_flags.hpp"
#include "stratawalk/rank.hpp"

namespace stratawalk::cli {
namespace {

struct RankFlags {
  NetworkFlags network;
  CommonFlags common;
  ReportFlags report;
  RankOptions options;
  SeedOptions seeds{.whole_tests = SeedOptions::WholeTests::refuse};
  std::vector<std::string> seed_names, explained;
  std::string seed_file, candidate_file;
};

void run_rank(RankFlags& flags) {
  if (flags.seed_names.empty() && flags.seed_file.empty())
    throw InputError("no seed; give --seeds FILE or --seed NAME...");
  RankOptions& options = flags.options;
  options.check();
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  RunRecord record = run_record("rank", flags.network, flags.common);
  describe(options).record(record);
  flags.seeds.record(record);
  for (const auto& file :
       {std::pair("seeds", flags.seed_file), std::pair("candidates", flags.candidate_file)}) {
    if (file.second.empty()) continue;
    record.inputs.push_back(file.second);
    record.parameters.emplace_back(file.first, file.second);
  }
  const std::vector<std::string> inputs = flags.report.with_sets(record.inputs);
  OutputFile file(flags.common.output, inputs);
  ReportFile report(flags.report, flags.common, inputs);
  const RunInputs read(flags.network, flags.common, console,
                       flags.report.with_sets({flags.seed_file, flags.candidate_file}));
  const std::vector<SeedSet> sets = flags.seed_file.empty()
                                        ? std::vector{read.typed_seeds(flags.seed_names, flags.seeds)}
                                        : read.seeds(flags.seed_file, flags.seeds);
  if (!flags.candidate_file.empty()) options.candidates = read_candidates(read.sets, flags.candidate_file);
  options.explained = nodes_to_explain(read.sets, flags.explained);
  report.read_sets(read);

  console.watch(flags.common.run);
  const RankResult result = rank(read.network, sets, options, flags.common.run);
  for (const std::string& warning : result.warnings) console.warn(warning);
  if (flags.explained.empty()) {
    write_ranking(file, format, result, record, flags.common.run.threads);
  } else {
    write_table(file, format, explanation_table(result), record);
  }
  file.commit();
  report.write(record, [&](const ReportOptions& page) { return report_page(result, page); });
  console.say(result.verdict());
  console.finish("ranked on " + result.device);
}

}  // namespace

void add_rank(CLI::App& app) {
  const auto flags = std::make_shared<RankFlags>();
  CLI::App& command =
      *app.add_subcommand("rank", "Rank candidate genes for a list of seeds, with p-values and reasons");
  CLI::Option* file = command
                          .add_option("--seeds", flags->seed_file,
                                      "Names, one a line; a table; or GMT sets, each ranked alone")
                          ->type_name("FILE");
  command.add_option("--seed", flags->seed_names, "Or the names themselves")
      ->type_name("NAME")
      ->default_str("")
      ->excludes(file);
  command.add_option("--candidates", flags->candidate_file, "Rank only these genes, with q over this list")
      ->type_name("FILE");
  add_list(command, "--explain", flags->explained, "GENE",
           "Instead of the list, give the seeds, layers and paths behind this gene; repeatable");
  add_options(command, describe(flags->options));
  add_options(command, describe(flags->seeds));
  add_network_flags(command, flags->network);
  add_output_flags(command, flags->common, kTableFormats);
  add_report_flags(command, flags->report);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_rank(*flags); });
}

}  // namespace stratawalk::cli
