// What the kinds of `generate` share: their flags, and writing the network with its truth.
#pragma once

#include <functional>

#include "flags.hpp"
#include "stratawalk/generate.hpp"

namespace stratawalk::cli {

/// Adds -o, --truth, --random-seed, --threads and --quiet, and makes the command write what `generate`
/// returns.
void finish_generator(CLI::App& command, std::function<PlantedNetwork(const RunOptions&)> generate);

}  // namespace stratawalk::cli
