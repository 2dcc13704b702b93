// info and convert.
#include "commands.hpp"
#include "network_flags.hpp"

namespace stratawalk::cli {
namespace {

struct ReadFlags {
  NetworkFlags network;
  CommonFlags common;
};

void add_read_flags(CLI::App& command, ReadFlags& flags, const std::vector<Format>& formats) {
  add_network_flags(command, flags.network);
  add_output_flags(command, flags.common, formats);
  add_run_flags(command, flags.common);
}

void run_info(const ReadFlags& flags) {
  const bool json = flags.common.output_format() == Format::json;
  OutputFile file(flags.common.output, flags.network.inputs());
  Console console(true);  // The report says all that the summary would.
  const ReadReport report = load_with_report(flags.network, flags.common, console).report;
  file.write(spell_options(
      json ? report.json(run_record("info", flags.network, flags.common)) : report.text(), Spelling::flag));
  file.commit();
}

void run_convert(const ReadFlags& flags) {
  const Format format = flags.common.output_format();
  OutputFile file(flags.common.output, flags.network.inputs());
  Console console(flags.common.quiet);
  const ReadResult read = load_with_report(flags.network, flags.common, console);
  write_edge_list(file, format, read.network, read.report.largest_weights(), flags.common.run.threads);
  file.commit();
}

}  // namespace

void add_info(CLI::App& app) {
  const auto flags = std::make_shared<ReadFlags>();
  CLI::App& command = *app.add_subcommand("info", "Say how the files were read");
  add_read_flags(command, *flags, {Format::tsv, Format::json});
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
