#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/coexpress.hpp"

namespace stratawalk::cli {
namespace {

struct CoexpressFlags {
  CommonFlags common;
  ExpressionReadOptions reading;
  CoexpressOptions options;
  std::string matrix;
  std::string sample_sheet;
  std::vector<std::string> covariates;
  std::vector<std::string> columns;
};

void run_coexpress(CoexpressFlags& flags) {
  CoexpressOptions& options = flags.options;
  options.check();
  const Format format = flags.common.output_format();
  Console console(flags.common.quiet);
  std::vector<std::string> inputs = options.maps;
  inputs.insert(inputs.end(), {flags.matrix, flags.sample_sheet});
  OutputFile file(flags.common.output, inputs);
  options.map_columns = flags.reading.columns = column_roles(flags.columns, inputs);
  check_roles(options.map_columns, {{TableKind::matrix, {flags.matrix}}, {TableKind::map, options.maps}});
  flags.reading.threads = flags.common.run.threads;
  ExpressionMatrix matrix = read_expression(flags.matrix, flags.reading);
  if (!flags.sample_sheet.empty()) {
    options.covariates = read_covariates(flags.sample_sheet, matrix.samples, flags.covariates);
  }
  console.watch(flags.common.run);
  const CoexpressResult result = coexpress(std::move(matrix), options, flags.common.run);
  write_coexpression(file, format, result, flags.common.run.threads);
  file.commit();
  for (const std::string& note : result.notes) console.say(note);
  for (const std::string& warning : result.warnings) console.warn(warning);
  console.finish("correlated on " + result.device);
}

}  // namespace

void add_coexpress(CLI::App& app) {
  const auto flags = std::make_shared<CoexpressFlags>();
  CLI::App& command =
      *app.add_subcommand("coexpress", "Build a co-expression layer from an expression matrix");
  command.add_option("MATRIX", flags->matrix, "Genes by samples: a table, GCT or featureCounts' output")
      ->required()
      ->type_name("FILE");
  add_options(command, describe(flags->reading));
  add_options(command, describe(flags->options));
  command.option_defaults()->group("Reading");
  add_list(command, "--map", flags->options.maps, "FILE",
           "Rename genes as the other layers name them; repeatable");
  add_list(command, "--columns", flags->columns, "[FILE:]ROLES",
           "As gene=symbol,samples=4 or skip=length; for a map, from=1,to=3");
  CLI::Option* sheet = command
                           .add_option("--covariates", flags->sample_sheet,
                                       "A table of samples whose columns are regressed out")
                           ->type_name("FILE");
  add_list(command, "--covariate", flags->covariates, "NAME[:groups|:number]",
           "Only this column of it; repeatable")
      ->needs(sheet);
  add_output_flags(command, flags->common, kEdgeListFormats);
  add_run_flags(command, flags->common);
  command.callback([flags] { run_coexpress(*flags); });
}

}  // namespace stratawalk::cli
