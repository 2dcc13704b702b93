// `local` and `scan`.
#include <fmt/format.h>

#include <charconv>

#include "commands.hpp"
#include "network_flags.hpp"
#include "stratawalk/community_writer.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::cli {
namespace {

const Choices<Method> kMethods{{"walk", Method::walk}, {"exact", Method::exact}};
const Choices<EdgeWeighting> kWeightings{{"overlap", EdgeWeighting::overlap},
                                         {"entropy", EdgeWeighting::entropy}};

struct LocalFlags {
  NetworkFlags network;
  CommonFlags common;
  ModelOptions model;
  LocalOptions search;
  std::vector<std::string> seed_names;
  std::string seed_file;
};

void set_layer_weight(ModelOptions& model, const std::string& setting) {
  const std::size_t equals = setting.rfind('=');
  const char* end = setting.data() + setting.size();
  double weight = 0;
  const auto parsed = std::from_chars(setting.data() + (equals + 1), end, weight);
  if (equals == std::string::npos || parsed.ec != std::errc{} || parsed.ptr != end) {
    throw InputError(fmt::format("--layer-weight {} is not NAME=WEIGHT, as in ppi=2", setting));
  }
  model.layer_weights[setting.substr(0, equals)] = weight;
}

void add_shared_flags(CLI::App& command, LocalFlags& flags) {
  add_network_flags(command, flags.network);
  const std::string walk = "Walk";
  command
      .add_option("--restart", flags.search.restart,
                  "Chance of returning to the seed after a move, 0.01 to 1")
      ->group(walk);
  command
      .add_option("--layer-change", flags.model.layer_change, "Chance of drawing the layer anew after a move")
      ->group(walk);
  command.add_option("--layer-weight", "Weigh a layer against the others' 1; 0 leaves it out. Repeatable")
      ->each([&flags](const std::string& setting) { set_layer_weight(flags.model, setting); })
      ->take_all()
      ->type_name("NAME=W")
      ->group(walk);
  add_choice(command, "--edge-weighting", flags.model.edge_weighting, kWeightings,
             "How an edge gains from being in several layers")
      ->group(walk);
  add_choice(command, "--method", flags.search.method, kMethods, "Sample the scores, or sum them")
      ->group(walk);
  command.add_option("--walkers", flags.search.walkers, "Walkers for each seed")->group(walk);
  command.add_option("--cascades", flags.search.cascades, "Walks from the seed that each walker makes")
      ->group(walk);
  command.add_option("--tolerance", flags.search.tolerance, "Error of exact scores, in total variation")
      ->group(walk);
  command
      .add_option_function<std::string>(
          "--cut", [&flags](const std::string& text) { flags.search.cut = Cut::parse(text); },
          "Which nodes are members")
      ->type_name("refined|zscore|top:N|none")
      ->default_str(flags.search.cut.name())
      ->group("Cut");
  command
      .add_option("--resolution", flags.search.resolution,
                  "Of the refined cut, 0 to 2; higher gives smaller communities. By default from the data")
      ->group("Cut");
  command
      .add_flag("--nested", flags.search.nested, "Give every level of the refined cut, with its sharpness")
      ->group("Cut");
  add_output_flags(command, flags.common);
  add_format_flag(command, flags.common);
  add_run_flags(command, flags.common);
}

RunRecord record_of(const std::string& command, const LocalFlags& flags) {
  RunRecord record = run_record(command, flags.network, flags.common);
  record.parameters.insert(record.parameters.end(),
                           {{"restart", flags.search.restart},
                            {"layer_change", flags.model.layer_change},
                            {"edge_weighting", name_of(kWeightings, flags.model.edge_weighting)},
                            {"method", name_of(kMethods, flags.search.method)},
                            {"walkers", std::uint64_t{flags.search.walkers}},
                            {"cascades", std::uint64_t{flags.search.cascades}},
                            {"tolerance", flags.search.tolerance},
                            {"cut", flags.search.cut.name()},
                            {"nested", flags.search.nested}});
  if (flags.search.resolution) record.parameters.emplace_back("resolution", *flags.search.resolution);
  for (const auto& [layer, weight] : flags.model.layer_weights)
    record.parameters.emplace_back("layer_weight:" + layer, weight);
  if (!flags.seed_file.empty()) record.parameters.emplace_back("seeds", flags.seed_file);
  return record;
}

std::vector<SeedSet> choose_seeds(const LocalFlags& flags, bool as_one, const Network& network,
                                  Console& console) {
  if (!flags.seed_names.empty()) return {seed_set(network, flags.seed_names)};
  if (flags.seed_file.empty()) return every_seed(network);
  const MatchedSeeds matched = match_seeds(network, read_seeds(flags.seed_file, network), flags.seed_file);
  if (!matched.warning.empty()) console.warn(matched.warning);
  return as_one ? std::vector{join_seeds(network, matched.sets, flags.seed_file)} : matched.sets;
}

std::string describe(const ScanReport& report, std::size_t seeds) {
  const auto communities = static_cast<double>(report.communities);
  const std::string found =
      report.communities == 1
          ? fmt::format("a community of {}", report.members)
          : fmt::format("{} communities of mean size {:.1f}, at {:.0f} seeds/s", report.communities,
                        static_cast<double>(report.members) / communities,
                        static_cast<double>(seeds) / report.search_seconds);
  return fmt::format("{} on {}: model {:.3f} s, search {:.3f} s", found, report.device, report.model_seconds,
                     report.search_seconds);
}

void find_communities(const std::string& command, LocalFlags& flags) {
  Console console(flags.common.quiet);
  flags.model.check();
  flags.search.check();
  std::vector<std::string> inputs = flags.network.inputs();
  inputs.push_back(flags.seed_file);
  OutputFile file(flags.common.output, inputs);
  const Network network = load_network(flags.network, flags.common, console);
  const std::vector<SeedSet> seeds = choose_seeds(flags, command == "local", network, console);

  flags.common.run.on_progress = [&](const Progress& progress) { console.show(progress); };
  LocalModel model(network, flags.model, flags.common.run);
  CommunityWriter writer(file, flags.common.output_format(), flags.search.nested, network,
                         record_of(command, flags), flags.common.run.threads);
  const ScanReport report =
      model.scan(seeds, flags.search, [&](std::span<const Community> found) { writer.add(found); });
  writer.finish();
  file.commit();
  console.finish(describe(report, seeds.size()));
}

}  // namespace

void add_local(CLI::App& app) {
  const auto flags = std::make_shared<LocalFlags>();
  flags->search.method = Method::exact;
  CLI::App& command = *app.add_subcommand("local", "Find the community around a seed, or a set of seeds");
  CLI::Option* names = command.add_option("--seed", flags->seed_names, "One or more nodes")
                           ->type_name("NAME")
                           ->default_str("");
  command.add_option("--seeds", flags->seed_file, "A file of them")->type_name("FILE")->excludes(names);
  add_shared_flags(command, *flags);
  command.callback([flags] {
    if (flags->seed_names.empty() && flags->seed_file.empty()) {
      throw InputError("no seed; give --seed NAME or --seeds FILE, or use `scan` for every node");
    }
    find_communities("local", *flags);
  });
}

void add_scan(CLI::App& app) {
  const auto flags = std::make_shared<LocalFlags>();
  flags->search.method = Method::walk;
  CLI::App& command =
      *app.add_subcommand("scan", "Find the community of every node, or of each seed in a file");
  command.add_option("--seeds", flags->seed_file, "Names, one a line, or GMT sets")->type_name("FILE");
  add_shared_flags(command, *flags);
  command.callback([flags] { find_communities("scan", *flags); });
}

}  // namespace stratawalk::cli
