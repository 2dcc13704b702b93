#include "network_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stratawalk/error.hpp"

namespace stratawalk::cli {
namespace {

struct ReadingFlag {
  const char* name;
  std::vector<std::string> NetworkFlags::*values;
  const char* type;
  const char* help;
  const char* group = "Reading";
};

constexpr const char* kKindsGroup = "Direction and types";

constexpr ReadingFlag kReadingFlags[] = {
    {"min-weight", &NetworkFlags::min_weights, "[FILE:]WEIGHT",
     "Drop lighter edges, such as below 700 in STRING"},
    {"weights", &NetworkFlags::weights, "[FILE:]use|ignore|abs", "What to do with weights"},
    {"where", &NetworkFlags::filters, "[FILE:]COLUMN=VALUE", "Keep only such rows, as in organism=9606"},
    {"layers", &NetworkFlags::layers, "NAME,...", "Keep only these layers"},
    {"map", &NetworkFlags::maps, "FILE",
     "Rename genes: two columns, or a table of HGNC, NCBI, BioMart or STRING"},
    {"columns", &NetworkFlags::columns, "[FILE:]ROLES",
     "In order, as source,target,-,layer; or by name, as weight=cor or gene=symbol"},
    {"lost-names", &NetworkFlags::lost_names, "[FILE:]refuse|drop|keep",
     "What to do with a node such as NA or 1-Mar"},
    {"input-format", &NetworkFlags::formats, "[FILE:]FORMAT",
     "table, matrix, sif, pajek, mpx, mtx, gml, graphml or json"},
    {"node-type", &NetworkFlags::node_types, "TYPE=LAYER,...",
     "These layers join nodes of one type, as in gene=ppi,pathways", kKindsGroup},
    {"bipartite", &NetworkFlags::bipartite, "LAYER=TYPE,TYPE",
     "This layer joins two types, in its columns' order, as in targets=drug,gene", kKindsGroup},
    {"directed", &NetworkFlags::directed, "LAYER,...|all",
     "Walks follow these layers' edges from source to target", kKindsGroup},
};

// Splits `FILE:VALUE`, or `FILE=VALUE`, where FILE is one of the paths.
ForFile<std::string> split_file(const std::string& text, const std::vector<std::string>& paths,
                                bool value_has_equals) {
  for (const char mark : {':', '='}) {
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
      ForFile<std::string> parts{text.substr(0, at), text.substr(at + 1)};
      if (value_has_equals && parts.value.find('=') == std::string::npos) continue;
      if (std::ranges::any_of(paths, [&](const std::string& path) { return names_file(parts.file, path); }))
        return parts;
    }
  }
  // What looks like a file but is not among them is left for the reader to refuse.
  const std::size_t colon = text.find(':');
  if (value_has_equals || colon == std::string::npos || colon > text.find('=')) return {"", text};
  return {text.substr(0, colon), text.substr(colon + 1)};
}

std::vector<std::string> split_lists(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (std::string& name : CLI::detail::split(list, ',')) names.push_back(CLI::detail::trim(name));
  }
  return names;
}

std::vector<LayerTypes> layer_types_of(const NetworkFlags& flags) {
  std::vector<LayerTypes> all;
  for (const std::string& text : flags.node_types) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
      throw InputError(fmt::format("--node-type {}: give TYPE=LAYER,LAYER, such as gene=ppi,pathways", text));
    const std::string type = CLI::detail::trim_copy(text.substr(0, equals));
    for (const std::string& layer : split_lists({text.substr(equals + 1)}))
      all.push_back({layer, type, type});
  }
  for (const std::string& text : flags.bipartite) {
    const std::size_t equals = text.rfind('=');
    const std::vector<std::string> types = split_lists({text.substr(equals + 1)});
    if (equals == std::string::npos || types.size() != 2)
      throw InputError(fmt::format("--bipartite {}: give LAYER=TYPE,TYPE, such as targets=drug,gene", text));
    all.push_back({CLI::detail::trim_copy(text.substr(0, equals)), types[0], types[1]});
  }
  return all;
}

}  // namespace

NetworkFlags NetworkFlags::without_settings_of(const std::vector<std::string>& other_paths) const {
  NetworkFlags own = *this;
  for (const ReadingFlag& flag : kReadingFlags) {
    if (!std::string_view(flag.type).starts_with("[FILE:]")) continue;
    std::erase_if(own.*flag.values, [&](const std::string& text) {
      const std::string file = split_file(text, other_paths, flag.values == &NetworkFlags::filters).file;
      const auto is_named = [&](const std::string& path) { return names_file(file, path); };
      return std::ranges::any_of(other_paths, is_named) && std::ranges::none_of(paths, is_named);
    });
  }
  return own;
}

std::vector<std::string> NetworkFlags::inputs() const {
  std::vector<std::string> files = paths;
  for (const std::string& path : paths) {
    for (std::string& file : files_beside(path)) files.push_back(std::move(file));
  }
  files.insert(files.end(), maps.begin(), maps.end());
  return files;
}

ColumnRoles column_roles(const std::vector<std::string>& typed, const std::vector<std::string>& files) {
  ColumnRoles roles;
  for (const std::string& text : typed) roles.push_back(split_file(text, files, false));
  return roles;
}

ReadOptions NetworkFlags::options(int threads, const std::vector<std::string>& others) const {
  ReadOptions options;
  options.maps = maps;
  options.threads = threads;
  options.set_files = others;
  std::erase(options.set_files, "");
  options.layers = split_lists(layers);
  options.directed = split_lists(directed);
  options.reverse = reverse;
  options.layer_types = layer_types_of(*this);
  std::vector<std::string> files = inputs();
  files.insert(files.end(), others.begin(), others.end());
  options.columns = column_roles(columns, files);
  for (const std::string& text : lost_names) {
    const ForFile<std::string> parts = split_file(text, paths, false);
    options.lost_names.push_back({parts.file, choose(choices_of(LostNames{}), parts.value, "lost_names")});
  }
  for (const std::string& text : min_weights) {
    const ForFile<std::string> parts = split_file(text, paths, false);
    const std::optional<double> weight = parse_decimal<double>(parts.value);
    if (!weight) {
      throw InputError(fmt::format(
          "--min-weight {}: give a number such as 0.7, or FILE:NUMBER for one of the files", text));
    }
    options.min_weights.push_back({parts.file, *weight});
  }
  for (const std::string& text : weights) {
    const ForFile<std::string> parts = split_file(text, paths, false);
    options.weights.push_back({parts.file, choose(choices_of(WeightUse{}), parts.value, "weights")});
  }
  for (const std::string& text : filters) {
    const ForFile<std::string> parts = split_file(text, paths, true);
    const std::size_t equals = parts.value.find('=');
    if (equals == std::string::npos || equals == 0 ||
        parts.value.find_first_of("!<>", equals - 1) == equals - 1) {
      throw InputError(fmt::format(
          "--where {}: give COLUMN=VALUE, such as organism=9606; for a threshold, use --min-weight", text));
    }
    options.filters.push_back({parts.file,
                               {CLI::detail::trim_copy(parts.value.substr(0, equals)),
                                CLI::detail::trim_copy(parts.value.substr(equals + 1))}});
  }
  for (const std::string& text : formats) {
    const ForFile<std::string> parts = split_file(text, paths, false);
    options.formats.push_back({parts.file, choose(choices_of(InputFormat{}), parts.value, "input_format")});
  }
  return options;
}

void add_network_flags(CLI::App& app, NetworkFlags& flags) {
  app.add_option("NETWORK", flags.paths, "Files, each a layer unless it names its own; - is standard input")
      ->required()
      ->type_name("FILE")
      ->default_str("");
  add_reading_flags(app, flags);
}

void add_reading_flags(CLI::App& app, NetworkFlags& flags) {
  for (const ReadingFlag& flag : kReadingFlags) {
    app.add_option(std::string("--") + flag.name, flags.*flag.values, flag.help)
        ->allow_extra_args(false)
        ->type_name(flag.type)
        ->default_str("")
        ->group(flag.group);
  }
  app.add_flag("--reverse", flags.reverse,
               "Turn the directed edges round, to find what is upstream, such as regulators")
      ->group(kKindsGroup);
}

RunInputs::RunInputs(const NetworkFlags& flags, const CommonFlags& common, Console& console,
                     const std::vector<std::string>& others) {
  const ReadOptions options = flags.options(common.run.threads, others);
  sets.columns = options.columns;
  sets.on_note = [&console](const std::string& line) { console.say(line); };
  sets.on_warning = [&console](const std::string& line) { console.warn(line); };
  if (flags.paths.empty()) {
    check_roles(options.columns, {{TableKind::sets, others}, {TableKind::map, options.maps}});
    sets.map = NameMap(options.maps, options.columns);
    return;
  }
  ReadResult read = read_network(flags.paths, options);
  report = std::move(read.report);
  network = std::move(read.network);
  sets.network = &network;
  sets.map = std::move(read.names);
  console.say(report.summary());
  for (const std::string& warning : report.warnings) console.warn(warning);
}

std::vector<SeedSet> RunInputs::seeds(const std::string& path, const SeedOptions& options) const {
  MatchedSeeds matched = match_seeds(network, sets.read_seeds(path, options), path);
  if (!matched.note.empty()) sets.on_note(matched.note);
  if (!matched.warning.empty()) sets.on_warning(matched.warning);
  warn_of_shared_names(matched.sets);
  return std::move(matched.sets);
}

SeedSet RunInputs::typed_seeds(const std::vector<std::string>& names, const SeedOptions& options) const {
  SeedSet typed = seed_set(network, sets.read_seeds(std::vector<NamedSet>{{"", names}}, options)[0].members);
  warn_of_shared_names({&typed, 1});
  return typed;
}

void RunInputs::warn_of_shared_names(std::span<const SeedSet> seeds) const {
  if (const std::string warning = shared_name_warning(network, seeds); !warning.empty())
    sets.on_warning(warning);
}

std::vector<NamedSet> RunInputs::references(const std::vector<std::string>& paths) const {
  return sets.read_references({paths.begin(), paths.end()});
}

RunRecord run_record(std::string command, const NetworkFlags& flags, const CommonFlags& common) {
  RunRecord record{std::move(command), flags.inputs(), {{"random_seed", common.run.random_seed}}};
  for (const ReadingFlag& flag : kReadingFlags) {
    std::string name = flag.name;
    std::ranges::replace(name, '-', '_');
    const std::vector<std::string>& values = flags.*flag.values;
    if (!values.empty()) record.parameters.emplace_back(name, fmt::format("{}", fmt::join(values, "; ")));
  }
  if (flags.reverse) record.parameters.emplace_back("reverse", true);
  return record;
}

}  // namespace stratawalk::cli
