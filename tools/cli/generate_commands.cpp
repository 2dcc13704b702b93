#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/generate_hidden.hpp"
#include "stratawalk/read.hpp"

namespace stratawalk::cli {

namespace {

void write_network(const Network& network, const CommonFlags& flags, OutputFile& file) {
  if (network.edge_count() == 0) throw InputError("by chance there is no edge; raise the probabilities");
  write_edge_list(file, flags.output_format(), network, {}, flags.run.threads);
}

std::string summary_of(const Network& network) {
  return fmt::format("generated {} nodes, {} edges, {} layers", network.connected_node_count(),
                     network.edge_count(), network.layer_names.size());
}

struct PlantedFlags {
  CommonFlags common;
  std::string truth;
};

void run_generator(const PlantedFlags& flags, const std::function<PlantedNetwork()>& generate) {
  Console console(flags.common.quiet);
  flags.common.output_format();
  OutputFile file(flags.common.output);
  std::optional<OutputFile> truth_file;
  if (!flags.truth.empty()) {
    require_another_file("--truth", flags.truth, flags.common);
    truth_file.emplace(flags.truth);
  }
  const PlantedNetwork planted = generate();
  write_network(planted.network, flags.common, file);
  if (truth_file) write_sets(planted.truth, *truth_file);
  file.commit();
  if (truth_file) truth_file->commit();
  console.finish(fmt::format("{} and {} communities", summary_of(planted.network), planted.truth.size()));
}

template <class KindOptions>
void add_planted_kind(CLI::App& kinds, const char* name, const char* help,
                      PlantedNetwork (*generate)(const KindOptions&, const RunOptions&)) {
  const auto options = std::make_shared<KindOptions>();
  const auto flags = std::make_shared<PlantedFlags>();
  CLI::App& command = *kinds.add_subcommand(name, help);
  add_options(command, describe(*options));
  add_output_flags(command, flags->common, kEdgeListFormats);
  command.add_option("--truth", flags->truth, "Write the planted communities here, as GMT")
      ->type_name("FILE")
      ->group("Output");
  add_run_flags(command, flags->common);
  command.callback([=] { run_generator(*flags, [&] { return generate(*options, flags->common.run); }); });
}

void add_generate_layers(CLI::App& generate) {
  struct Flags {
    NetworkFlags network;
    CommonFlags common;
    SimulateOptions options;
  };
  const auto flags = std::make_shared<Flags>();
  CLI::App& command = *generate.add_subcommand("layers", "A multiplex from any graph, by sampling its edges");
  add_network_flags(command, flags->network);
  command.remove_option(command.get_option("--layers"));
  add_options(command, describe(flags->options));
  add_output_flags(command, flags->common, kEdgeListFormats);
  add_run_flags(command, flags->common);
  command.callback([flags] {
    flags->options.check();
    Console console(flags->common.quiet);
    OutputFile file(flags->common.output, flags->network.inputs());
    const Network multiplex = simulate_multiplex(RunInputs(flags->network, flags->common, console).network,
                                                 flags->options, flags->common.run);
    write_network(multiplex, flags->common, file);
    file.commit();
    console.finish(summary_of(multiplex));
  });
}

}  // namespace

void add_generate(CLI::App& app) {
  CLI::App& generate = *app.add_subcommand("generate", "Make a benchmark network with its truth");
  generate.require_subcommand(1);
  add_planted_kind(generate, "modular", "One graph of modules, as in the PLCDM paper", generate_modular);
  add_generate_layers(generate);
  add_planted_kind(generate, "multiplex", "Planted modules, seen through several noisy layers",
                   generate_multiplex);
  add_planted_kind(generate, "hidden", "Planted strata with levels; by default HirHide's G360",
                   generate_hidden);
}

}  // namespace stratawalk::cli
