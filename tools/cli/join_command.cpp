#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/shards.hpp"

namespace stratawalk::cli {
namespace {

struct JoinFlags {
  std::vector<std::string> paths;
  NetworkFlags network;
  CommonFlags common;
};

void run_join(const JoinFlags& flags) {
  Console console(flags.common.quiet);
  std::optional<Network> network;
  if (!flags.network.paths.empty()) {
    const OutputFile refuses_inputs(flags.common.output, flags.network.inputs());
    network = RunInputs(flags.network, flags.common, console).network;
  }
  const std::string warning = join_shards(flags.paths, flags.common.output, network ? &*network : nullptr);
  if (!warning.empty()) console.warn(warning);
  console.finish(warning.empty() ? fmt::format("joined {} shards", flags.paths.size())
                                 : "wrote what was finished");
}

}  // namespace

void add_join(CLI::App& app) {
  const auto flags = std::make_shared<JoinFlags>();
  CLI::App& command = *app.add_subcommand("join", "Join the shards of a scan into what one run writes");
  command
      .add_option("SHARD", flags->paths,
                  "Every file that `scan --shard` wrote, in any order; or one FILE.resume")
      ->required()
      ->type_name("FILE")
      ->default_str("");
  command.add_option("--network", flags->network.paths, "For a checkpoint: the network that its scan read")
      ->type_name("FILE")
      ->default_str("");
  add_reading_flags(command, flags->network);
  add_output_flags(command, flags->common);
  command.callback([flags] { run_join(*flags); });
}

}  // namespace stratawalk::cli
