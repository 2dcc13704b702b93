// info and convert.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/coexpress.hpp"

namespace stratawalk::cli {
namespace {

struct ReadFlags {
  NetworkFlags network;
  CommonFlags common;
  TableKind kind = TableKind::automatic;
};

void add_read_flags(CLI::App& command, ReadFlags& flags, const std::vector<Format>& formats) {
  add_network_flags(command, flags.network);
  add_output_flags(command, flags.common, formats);
  add_run_flags(command, flags.common);
}

FileReport explain(const std::string& path, TableKind kind, SetReader reader) {
  FileReport report{.path = path};
  if (kind == TableKind::map) report.format = NameMap({path}, reader.columns).describe();
  if (kind == TableKind::matrix) {
    const ExpressionMatrix matrix = read_expression(path, {.gene_column = "", .columns = reader.columns});
    report.format = fmt::format("an expression matrix of {}", fmt::join(matrix.notes, "; "));
  }
  if (kind == TableKind::sets) {
    reader.on_note = [&](const std::string& line) { report.format = line; };
    reader.read(path, SetUse::communities);
  }
  // The report has the path above these.
  const std::string named = (path == "-" ? "standard input" : path) + ": ";
  if (const std::size_t at = report.format.find(named); at != std::string::npos)
    report.format.erase(at, named.size());
  return report;
}

void run_info(const ReadFlags& flags) {
  const bool json = flags.common.output_format() == Format::json;
  OutputFile file(flags.common.output, flags.network.inputs());
  Console console(true);  // The report says all that the summary would.
  NetworkFlags networks = flags.network;
  networks.paths.clear();
  std::vector<std::string> others;
  std::vector<TableKind> kinds;
  for (const std::string& path : flags.network.paths) {
    const TableKind kind =
        flags.kind != TableKind::automatic ? flags.kind : kind_of(path, flags.network.options(0));
    (kind == TableKind::network ? networks.paths : others).push_back(path);
    if (kind != TableKind::network) kinds.push_back(kind);
  }
  if (networks.paths.empty()) networks.columns.clear();
  std::optional<RunInputs> inputs;
  try {
    inputs.emplace(networks, flags.common, console, others);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}\nIf a file is no network, say what it is with ‹as› sets, map or matrix",
                                 error.what()));
  }
  RunInputs& read = *inputs;
  read.sets.columns = flags.network.options(0).columns;
  ReadReport& report = read.report;
  for (std::size_t at = 0; at < others.size(); ++at)
    report.files.push_back(explain(others[at], kinds[at], read.sets));
  file.write(spell_options(
      json ? report.json(run_record("info", flags.network, flags.common)) : report.text(), Spelling::flag));
  file.commit();
}

void run_convert(const ReadFlags& flags) {
  const Format format = flags.common.output_format();
  OutputFile file(flags.common.output, flags.network.inputs());
  Console console(flags.common.quiet);
  const RunInputs read(flags.network, flags.common, console);
  write_edge_list(file, format, read.network, read.report.largest_weights(), flags.common.run.threads);
  file.commit();
}

}  // namespace

void add_info(CLI::App& app) {
  const auto flags = std::make_shared<ReadFlags>();
  CLI::App& command = *app.add_subcommand("info", "Say how networks, sets, maps and matrices are read");
  add_read_flags(command, *flags, {Format::tsv, Format::json});
  Options own;
  own.group("Reading");
  own.add("as", flags->kind, "What the files list, where that cannot be told from them");
  add_options(command, own);
  add_json_flag(command, flags->common);
  command.callback([flags] { run_info(*flags); });
}

void add_convert(CLI::App& app) {
  const auto flags = std::make_shared<ReadFlags>();
  CLI::App& command = *app.add_subcommand("convert", "Write any network as a plain edge list");
  add_read_flags(command, *flags, kEdgeListFormats);
  command.callback([flags] { run_convert(*flags); });
}

}  // namespace stratawalk::cli
