#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "stratawalk/multixrank.hpp"

namespace stratawalk::cli {
namespace {

struct MultixrankFlags {
  std::string config, wdir;
  CommonFlags common;
  MultixrankOptions output;
};

void run_multixrank(const MultixrankFlags& flags) {
  described(flags.output).check();
  Console console(flags.common.quiet);
  const MultixrankResult result({flags.config, flags.wdir}, flags.common.run);
  console.say(result.summary());
  for (const std::string& warning : result.warnings()) console.warn(warning);
  result.write(flags.common.output, flags.output, flags.common.run.threads);
  console.finish("wrote the rankings and top.sif to " + flags.common.output);
}

}  // namespace

void add_multixrank(CLI::App& app) {
  const auto flags = std::make_shared<MultixrankFlags>();
  CLI::App& command =
      *app.add_subcommand("multixrank", "Run a MultiXrank configuration, and write that tool's files");
  command.add_option("CONFIG", flags->config, "Its .yml file")->required()->type_name("FILE");
  command
      .add_option("--wdir", flags->wdir,
                  "Where its paths start; by default its own folder, or else the current one")
      ->type_name("FOLDER");
  add_options(command, describe(flags->output));
  add_output_flags(command, flags->common);
  command.get_option("--output")
      ->description("For multiplex_NAME.tsv and top.sif")
      ->type_name("FOLDER")
      ->required();
  add_run_flags(command, flags->common);
  command.callback([flags] { run_multixrank(*flags); });
}

}  // namespace stratawalk::cli
