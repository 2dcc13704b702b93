#include "host/io/networks/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "host/core/words.hpp"

namespace stratawalk::reading {
namespace {

template <class Names>
std::string listed(const Names& names) {
  constexpr std::size_t kMostListed = 40;
  std::vector<std::string> shown_names;
  for (const auto& name : names) {
    if (!name.empty() && shown_names.size() < kMostListed) shown_names.push_back(shown(name));
  }
  return fmt::format("{}{}", fmt::join(shown_names, ", "), names.size() > kMostListed ? ", ..." : "");
}

// Files with one name in different folders, or with different extensions, go by their paths.
void name_own_layers(std::vector<FileEdges>& files) {
  std::map<std::string, int> uses;
  for (const FileEdges& file : files) ++uses[stem_of(file.report.path)];
  for (FileEdges& file : files) {
    const std::string stem = stem_of(file.report.path);
    const std::string name = uses[stem] == 1 ? stem : file.report.path;
    if (file.layers.empty()) file.layers.emplace_back();
    for (LayerEdges& layer : file.layers) {
      if (layer.name.empty()) layer.name = name_problem(name) == nullptr ? name : shown(name);
      layer.name = std::string(without_formula_guard(layer.name));
    }
  }
}

void keep_chosen_layers(std::vector<FileEdges>& files, const std::vector<std::string>& chosen) {
  for (const std::string& name : chosen) require_layer(name, files, "‹layers›");
  for (FileEdges& file : files) {
    const std::size_t erased = std::erase_if(file.layers, [&](const LayerEdges& layer) {
      const bool kept = std::ranges::any_of(
          chosen, [&](const std::string& name) { return names_layer(name, file, layer); });
      if (!kept) file.report.dropped.other_layers += layer.edges.size();
      return !kept;
    });
    if (erased > 0) file.prune_names();
  }
}

// A setting for all files needs one that it applies to; a setting for one file needs that one.
template <class Test>
bool applies(const std::string& target, const std::vector<FileEdges>& files, const Test& test) {
  return std::ranges::any_of(files, [&](const FileEdges& file) {
    return (target.empty() || names_file(target, file.report.path)) && test(file);
  });
}

void check_filters_apply(const std::vector<FileEdges>& files, const ReadOptions& options) {
  for (const ForFile<RowFilter>& filter : options.filters) {
    std::set<std::string> columns;
    if (applies(filter.file, files, [&](const FileEdges& file) {
          columns.insert(file.columns.begin(), file.columns.end());
          return file.filter_columns_found.contains(filter.value.column);
        })) {
      continue;
    }
    throw InputError(fmt::format("‹where› names the column {}, but {}", shown(filter.value.column),
                                 columns.empty() ? "no column has a name; give a table's column by its number"
                                                 : "the columns are " + listed(columns)));
  }
  for (const ForFile<double>& least : options.min_weights) {
    if (applies(least.file, files, [](const FileEdges& file) { return file.has_weights; })) continue;
    throw InputError(
        fmt::format("‹min_weight› needs weights, but {} has none; name their column with ‹columns›",
                    least.file.empty() ? "the network" : least.file));
  }
}

std::string why_no_edges(const FileEdges& file, const FileSettings& settings) {
  const Dropped& dropped = file.report.dropped;
  if (dropped.below_min_weight > 0) {
    return file.layers.size() > 1 && file.largest_weight >= *settings.weights.least
               ? fmt::format("all are below ‹min_weight› {}; lower it, or leave the layer out with ‹layers›",
                             *settings.weights.least)
               : fmt::format(
                     "‹min_weight› {} is above the largest weight, {}; lower it, or give each file its own "
                     "with ‹min_weight› FILE:WEIGHT",
                     *settings.weights.least, file.largest_weight);
  }
  if (dropped.filtered > 0) return "no row passes ‹where›; check the value's spelling";
  if (dropped.zero_weight > 0)
    return "every weight is 0; use ‹weights› ignore, or name another column with ‹columns›";
  return "the file lists none between two different nodes; check the step that wrote it";
}

// Of the layers that a file names itself, --where may well be meant to remove some.
void check_edges_remain(FileEdges& file, const FileSettings& settings, const ReadOptions& options) {
  const auto is_bare = [&](const LayerEdges& layer) {
    // Between two types, an edge from a name to itself is no loop.
    for (const LayerTypes& types : options.layer_types) {
      if (types.source != types.target && names_layer(types.layer, file, layer)) return layer.edges.empty();
    }
    return std::ranges::all_of(layer.edges, [](Edge edge) { return edge.source == edge.target; });
  };
  std::set<std::string> bare;
  for (const LayerEdges& layer : file.layers) {
    if (is_bare(layer)) bare.insert(layer.name);
  }
  if (bare.empty()) return;
  if (file.report.dropped.below_min_weight > 0 || std::ranges::all_of(file.layers, is_bare)) {
    throw InputError(fmt::format("{}: the layer {} has no edges: {}", display_name(file.report.path),
                                 shown(*bare.begin()), why_no_edges(file, settings)));
  }
  file.report.notes.push_back("no edge in " + listed(bare));
}

void note_settings(FileEdges& file, const FileSettings& settings) {
  std::vector<std::string>& notes = file.report.notes;
  if (file.has_weights && settings.weights.use != WeightUse::use) {
    notes.emplace_back(settings.weights.use == WeightUse::abs ? "absolute weights" : "weights ignored");
  }
  if (!file.has_weights && settings.weights.least) notes.emplace_back("no weights for ‹min_weight›");
  for (const RowFilter& filter : settings.filters) {
    if (!file.filter_columns_found.contains(filter.column))
      notes.push_back(fmt::format("no {} for ‹where›", shown(filter.column)));
  }
}

}  // namespace

bool names_layer(const std::string& name, const FileEdges& file, const LayerEdges& layer) {
  return name == layer.name || names_file(name, file.report.path);
}

void require_layer(const std::string& name, const std::vector<FileEdges>& files, std::string_view option) {
  std::set<std::string> all;
  for (const FileEdges& file : files) {
    for (const LayerEdges& layer : file.layers) {
      if (names_layer(name, file, layer)) return;
      all.insert(layer.name);
    }
  }
  throw InputError(fmt::format("{} names {}, but the layers are {}", option, shown(name), listed(all)));
}

std::vector<FileSettings> settings_of(const std::vector<std::string>& paths, const ReadOptions& options) {
  const auto check_files = [&](const auto& settings, std::string_view flag) {
    for (const auto& setting : settings) check_file(setting.file, paths, flag);
  };
  check_files(options.formats, "‹input_format›");
  check_files(options.lost_names, "‹lost_names›");
  check_files(options.min_weights, "‹min_weight›");
  check_files(options.weights, "‹weights›");
  check_files(options.filters, "‹where›");
  check_roles(
      options.columns,
      {{TableKind::network, paths}, {TableKind::sets, options.set_files}, {TableKind::map, options.maps}});
  std::vector<FileSettings> all;
  for (const std::string& path : paths) {
    FileSettings& settings = all.emplace_back();
    if (const auto* format = setting_for(options.formats, path)) settings.format = format->value;
    if (const auto* lost = setting_for(options.lost_names, path)) settings.lost_names = lost->value;
    settings.columns = ColumnChoice::of(options.columns, path, TableKind::network);
    settings.only_file = paths.size() == 1;
    if (const auto* least = setting_for(options.min_weights, path)) {
      if (!std::isfinite(least->value)) throw InputError("‹min_weight› must be a finite number");
      settings.weights.least = least->value;
      settings.weights_expected = paths.size() == 1 || !least->file.empty();
    }
    if (const auto* use = setting_for(options.weights, path)) {
      settings.weights.use = use->value;
      settings.weights_expected |=
          use->value != WeightUse::ignore && (paths.size() == 1 || !use->file.empty());
    }
    for (const ForFile<RowFilter>& filter : options.filters) {
      if (filter.file.empty() || names_file(filter.file, path)) settings.filters.push_back(filter.value);
    }
  }
  return all;
}

void select_layers(std::vector<FileEdges>& files, const std::vector<FileSettings>& settings,
                   const ReadOptions& options) {
  name_own_layers(files);
  const bool filtered_out = std::ranges::any_of(
      files, [](const FileEdges& file) { return file.report.dropped.filtered > 0 && file.names.empty(); });
  if (!filtered_out) check_filters_apply(files, options);
  if (!options.layers.empty()) keep_chosen_layers(files, options.layers);
  for (std::size_t i = 0; i < files.size(); ++i) {
    check_edges_remain(files[i], settings[i], options);
    note_settings(files[i], settings[i]);
  }
}

}  // namespace stratawalk::reading
