#pragma once

#include "host/modules/consensus.hpp"
#include "stratawalk/modules.hpp"

namespace stratawalk::modules {

/// Those of the candidates that beat chance, and each other. Only their members, which are in order, and
/// their measures are filled in.
std::vector<Module> select_modules(const Network& network, std::vector<Consensus> candidates,
                                   const ModuleOptions& options, int threads);

}  // namespace stratawalk::modules
