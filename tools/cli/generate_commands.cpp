#include <fmt/format.h>

#include "commands.hpp"
#include "console.hpp"
#include "generate_output.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/read.hpp"

namespace stratawalk::cli {

void finish_generator(CLI::App& command, std::function<PlantedNetwork(const RunOptions&)> generate) {
  const auto flags = std::make_shared<CommonFlags>();
  const auto truth_path = std::make_shared<std::string>();
  add_output_flags(command, *flags);
  command.add_option("--truth", *truth_path, "Write the planted communities here, as GMT")
      ->type_name("FILE")
      ->group("Output");
  add_run_flags(command, *flags);
  command.callback([flags, truth_path, generate = std::move(generate)] {
    namespace fs = std::filesystem;
    Console console(flags->quiet);
    OutputFile file(flags->output);
    std::optional<OutputFile> truth_file;
    if (!truth_path->empty()) {
      if (fs::weakly_canonical(fs::current_path() / *truth_path) ==
          fs::weakly_canonical(fs::current_path() / flags->output)) {
        throw InputError("--truth and --output name the same file; give each its own");
      }
      truth_file.emplace(*truth_path);
    }
    PlantedNetwork planted = generate(flags->run);
    const std::string summary = fmt::format(
        "generated {} nodes, {} edges, {} layers and {} communities", planted.network.connected_node_count(),
        planted.network.edge_count(), planted.network.layer_names.size(), planted.truth.size());
    ReadResult as_read{std::move(planted.network), {}};
    as_read.report.layers.resize(as_read.network.layer_names.size());
    write_edge_list(as_read, file);
    if (truth_file) write_sets(planted.truth, *truth_file);
    file.commit();
    if (truth_file) truth_file->commit();
    console.finish(summary);
  });
}

void add_generate_multiplex(CLI::App& generate) {
  const auto options = std::make_shared<MultiplexOptions>();
  CLI::App& command =
      *generate.add_subcommand("multiplex", "Planted modules, seen through several noisy layers");
  command.add_option("--nodes", options->nodes, "Number of nodes");
  command.add_option("--layers", options->layers, "Number of layers");
  command.add_option("--module-size", options->module_size, "Mean size of a module");
  command.add_option("--degree", options->degree, "Mean degree in each layer");
  command.add_option("--mixing", options->mixing, "Share of edges that ignore the modules");
  command.add_option("--keep", options->keep, "Chance that a layer has an edge of the underlying graph");
  finish_generator(command, [options](const RunOptions& run) { return generate_multiplex(*options, run); });
}

}  // namespace stratawalk::cli
