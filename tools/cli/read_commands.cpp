#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"

namespace stratawalk::cli {

void add_info(CLI::App& app) {
  const auto flags = std::make_shared<NetworkFlags>();
  CLI::App& command = *app.add_subcommand("info", "Say how the files were read");
  add_network_flags(command, *flags);
  command.callback([flags] {
    Console console(false);
    load_network(*flags, {}, console);
  });
}

}  // namespace stratawalk::cli
