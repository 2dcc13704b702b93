#include "set_files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stratawalk::cli {
namespace {

void say_how_many(const std::string& path, const std::vector<NamedSet>& sets, const Network& network,
                  Console& console) {
  const auto is_present = [&](const std::string& name) { return network.find_node(name).has_value(); };
  const auto present = std::ranges::count_if(
      sets, [&](const NamedSet& set) { return std::ranges::any_of(set.members, is_present); });
  const std::string line =
      fmt::format("{}: {} sets, {} with a member in the network", path, sets.size(), present);
  if (present > 0) {
    console.say(line);
  } else {
    console.warn(line);
  }
}

}  // namespace

std::vector<NamedSet> read_set_files(const std::vector<std::string>& paths, const Network* network,
                                     Console& console) {
  return stratawalk::read_set_files(paths, network,
                                    [&](const std::string& path, const std::vector<NamedSet>& sets) {
                                      if (network != nullptr) say_how_many(path, sets, *network, console);
                                    });
}

}  // namespace stratawalk::cli
