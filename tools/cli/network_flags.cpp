#include "network_flags.hpp"

#include <fmt/format.h>

namespace stratawalk::cli {

std::vector<std::string> NetworkFlags::inputs() const {
  return paths;
}

void add_network_flags(CLI::App& app, NetworkFlags& flags) {
  app.add_option("NETWORK", flags.paths, "Network files, each a layer unless it names its own")->required();
}

Network load_network(const NetworkFlags& flags, const CommonFlags& common, Console& console) {
  Network network = read_network(flags.paths, {.threads = common.run.threads}).network;
  console.say(fmt::format("read {} nodes, {} edges, {} layers", network.connected_node_count(),
                          network.edge_count(), network.layer_names.size()));
  return network;
}

RunRecord run_record(std::string command, const NetworkFlags& flags, const CommonFlags& common) {
  return {std::move(command), flags.inputs(), {{"random_seed", common.run.random_seed}}};
}

}  // namespace stratawalk::cli
