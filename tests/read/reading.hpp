// Networks as short strings, so that a test can state a file and its meaning side by side.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "stratawalk/error.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/read.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {

/// Such as `a-b a-c:0.5@ppi`. Weights other than 1 follow a colon; layers are shown where there are several.
inline std::string edges_of(const Network& network) {
  std::string text;
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    for (auto state = network.node_states[node]; state < network.node_states[node + 1]; ++state) {
      for (auto arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
        if (network.arc_target[arc] < node) continue;
        text += fmt::format(" {}-{}", network.node_names[node], network.node_names[network.arc_target[arc]]);
        const float weight = network.arc_weight.empty() ? 1 : network.arc_weight[arc];
        if (weight != 1) text += fmt::format(":{:g}", weight);
        if (network.layer_names.size() > 1)
          text += fmt::format("@{}", network.layer_names[network.state_layer[state]]);
      }
    }
  }
  return text.substr(1);
}

/// The edges that a file with this text gives, or `error: ` and the message, less the file's folder.
inline std::string read_text(std::string_view text, const ReadOptions& options = {},
                             std::string_view name = "f.txt") {
  const Workspace workspace;
  try {
    return edges_of(read_network({workspace.write(name, text)}, options).network);
  } catch (const InputError& error) {
    std::string message = spell_options(error.what(), Spelling::flag);
    const std::string folder = workspace.path("");
    return "error: " + (message.starts_with(folder) ? message.substr(folder.size()) : message);
  }
}

inline ReadReport report_of(std::string_view text, const ReadOptions& options = {}) {
  const Workspace workspace;
  return read_network({workspace.write("f.txt", text)}, options).report;
}

/// Matches an error whose message has each of the parts.
template <class... Parts>
auto refused(const Parts&... parts) {
  return testing::AllOf(testing::StartsWith("error: "), testing::HasSubstr(parts)...);
}

}  // namespace stratawalk::test
