// `coexpress` and `enrich`.
#include <fmt/format.h>

#include <set>

#include "commands.hpp"
#include "network_flags.hpp"
#include "set_files.hpp"
#include "stratawalk/coexpress.hpp"
#include "stratawalk/enrich.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::cli {
namespace {

struct CoexpressFlags {
  CommonFlags common;
  ExpressionReadOptions reading;
  CoexpressOptions options;
  std::string matrix;
  std::string sample_sheet;
  std::vector<std::string> covariates;
};

struct EnrichFlags {
  NetworkFlags network;
  CommonFlags common;
  EnrichOptions options;
  std::string found;
  std::vector<std::string> sets;
  std::string background;
};

void run_coexpress(CoexpressFlags& flags) {
  CoexpressOptions& options = flags.options;
  options.check();
  if (flags.common.output_format() != Format::tsv) {
    throw InputError(
        fmt::format("{}: the layer is an edge list; end the name in .tsv or .csv", flags.common.output));
  }
  Console console(flags.common.quiet);
  std::vector<std::string> inputs = options.maps;
  inputs.insert(inputs.end(), {flags.matrix, flags.sample_sheet});
  OutputFile file(flags.common.output, inputs);
  flags.reading.threads = flags.common.run.threads;
  ExpressionMatrix matrix = read_expression(flags.matrix, flags.reading);
  if (!flags.sample_sheet.empty()) {
    options.covariates = read_covariates(flags.sample_sheet, matrix.samples, flags.covariates);
  }
  console.watch(flags.common.run);
  const CoexpressResult result = coexpress(std::move(matrix), options, flags.common.run);
  write_coexpression(file, result, flags.common.output_separator());
  file.commit();
  for (const std::string& note : result.notes) console.say(note);
  for (const std::string& warning : result.warnings) console.warn(warning);
  console.finish(fmt::format("correlated on {}", result.device));
}

void add_filter_flags(CLI::App& command, CoexpressOptions& options) {
  const std::string group = "Filters";
  command
      .add_option("--max-missing", options.max_missing, "The share of samples in which a gene may be missing")
      ->group(group);
  command.add_option("--max-zeros", options.max_zeros, "The share of samples in which it may be 0")
      ->group(group);
  command.add_option("--min-variance", options.min_variance, "Its variance must be above this")->group(group);
  command
      .add_option("--min-mean,--min-cpm", options.min_mean,
                  "Its least mean; by default 1 count per million, and none for normalised values")
      ->group(group);
}

void add_edge_flags(CLI::App& command, CoexpressOptions& options) {
  const std::string group = "Edges";
  add_choice(command, "--method", options.correlation, "The correlation")->group(group);
  command.add_flag("--signed,!--unsigned", options.is_signed, "Join only genes that rise and fall together")
      ->group(group);
  command.add_option("--threshold", options.threshold, "The least size of a correlation")->group(group);
  command.add_option("--top", options.top, "The most partners for a gene; 0 for no limit")->group(group);
  add_choice(command, "--partners", options.partners,
             "Which genes of a pair must have the other in their top")
      ->group(group);
}

/// The sets' names tell a header, or the right column of a table, as a network's would.
std::vector<std::string> read_gene_list(const std::string& path, const std::vector<NamedSet>& sets) {
  std::set<std::string> known;
  for (const NamedSet& set : sets) known.insert(set.members.begin(), set.members.end());
  std::set<std::string> names;
  for (const NamedSet& set : read_seeds(path, make_network({known.begin(), known.end()}, {}))) {
    names.insert(set.members.begin(), set.members.end());
  }
  return {names.begin(), names.end()};
}

/// A list of genes, one a line, is one community.
std::vector<NamedSet> read_communities(const std::string& path, const Network* network) {
  std::vector<NamedSet> found = read_found(path, network);
  const auto is_one_name = [](const NamedSet& set) {
    return set.members.size() == 1 && set.name.starts_with("line ");
  };
  if (!std::ranges::all_of(found, is_one_name)) return found;
  NamedSet list{std::filesystem::path(path).stem(), {}};
  for (const NamedSet& set : found) list.members.push_back(set.members[0]);
  const std::set<std::string> headings{"gene", "genes", "symbol", "gene_symbol", "node", "name", "id", "x"};
  const bool is_node = network != nullptr && network->find_node(list.members[0]);
  if (!is_node && headings.contains(CLI::detail::to_lower(list.members[0])))
    list.members.erase(list.members.begin());
  return {list};
}

RunRecord record_of(const EnrichFlags& flags) {
  const auto count = [](std::int64_t value) { return RunRecord::Value(static_cast<std::uint64_t>(value)); };
  RunRecord record = run_record("enrich", flags.network, flags.common);
  record.inputs.insert(record.inputs.begin(), flags.sets.begin(), flags.sets.end());
  record.inputs.insert(record.inputs.begin(), flags.found);
  if (!flags.background.empty()) record.inputs.push_back(flags.background);
  record.parameters.insert(record.parameters.end(), {{"max_q", flags.options.max_q},
                                                     {"top", count(flags.options.top)},
                                                     {"min_size", count(flags.options.min_size)},
                                                     {"max_size", count(flags.options.max_size)}});
  return record;
}

void run_enrich(EnrichFlags& flags) {
  flags.options.check();
  Console console(flags.common.quiet);
  const RunRecord record = record_of(flags);
  OutputFile file(flags.common.output, record.inputs);
  std::optional<Network> network;
  if (!flags.network.paths.empty()) network = load_network(flags.network, flags.common, console);
  const std::vector<NamedSet> found = read_communities(flags.found, network ? &*network : nullptr);
  const std::vector<NamedSet> sets = read_set_files(flags.sets, network ? &*network : nullptr, console);
  std::vector<std::string> background;
  if (network) background = background_of(*network);
  if (!flags.background.empty()) background = read_gene_list(flags.background, sets);

  console.watch(flags.common.run);
  const EnrichResult result = enrich(found, sets, std::move(background), flags.options, flags.common.run);
  write_enrichment(file, flags.common.output_format(), result, record, flags.common.run.threads);
  file.commit();
  for (const std::string& warning : result.warnings) console.warn(warning);
  console.finish(fmt::format(
      "{} results with q up to {}, from {} communities and {} sets in a background of {}", result.rows.size(),
      flags.options.max_q, found.size(), result.sets.size(), result.background.size()));
}

}  // namespace

void add_coexpress(CLI::App& app) {
  const auto flags = std::make_shared<CoexpressFlags>();
  CLI::App& command =
      *app.add_subcommand("coexpress", "Build a co-expression layer from an expression matrix");
  command.add_option("MATRIX", flags->matrix, "Genes by samples: a table, GCT or featureCounts' output")
      ->required()
      ->type_name("FILE");
  const std::string reading = "Reading";
  add_choice(command, "--values", flags->options.values, "Counts become log counts per million")
      ->group(reading);
  add_choice(command, "--genes-in", flags->reading.genes_in, "Which way the table lies")->group(reading);
  command
      .add_option("--gene-column", flags->reading.gene_column, "The column of names; by default the first")
      ->type_name("NAME|N")
      ->group(reading);
  add_list(command, "--map", flags->options.maps, "FILE",
           "Rename genes as the other layers name them; repeatable")
      ->group(reading);
  CLI::Option* sheet = command
                           .add_option("--covariates", flags->sample_sheet,
                                       "A table of samples whose columns are regressed out")
                           ->type_name("FILE")
                           ->group(reading);
  add_list(command, "--covariate", flags->covariates, "NAME[:groups|:number]",
           "Only this column of it; repeatable")
      ->needs(sheet)
      ->group(reading);
  add_filter_flags(command, flags->options);
  add_edge_flags(command, flags->options);
  add_output_flags(command, flags->common);
  add_choice(command, "--format", flags->common.format, {{"tsv", Format::tsv}}, "")->group("");
  add_run_flags(command, flags->common);
  command.callback([flags] { run_coexpress(*flags); });
}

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
  command.add_option("--max-q", flags->options.max_q, "The largest adjusted p-value; 1 lists every overlap");
  command.add_option("--top", flags->options.top, "The most sets for a community; 0 for no limit");
  command.add_option("--min-size", flags->options.min_size,
                     "Test only sets with so many genes in the background");
  command.add_option("--max-size", flags->options.max_size, "And with at most so many; 0 for no limit");
  add_reading_flags(command, flags->network);
  add_output_flags(command, flags->common);
  add_choice(command, "--format", flags->common.format, {{"tsv", Format::tsv}, {"json", Format::json}},
             "By default from the output's extension, else tsv")
      ->group("Output");
  add_run_flags(command, flags->common);
  command.callback([flags] { run_enrich(*flags); });
}

}  // namespace stratawalk::cli
