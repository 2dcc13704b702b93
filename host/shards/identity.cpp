#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <sstream>

#include "host/core/words.hpp"
#include "host/shards/label.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/shards.hpp"

namespace stratawalk {
namespace {

class Checksum {
 public:
  template <class Values>
  void add(const Values& values) {
    const std::uint64_t size = values.size();
    add_bytes(&size, sizeof size);
    if (size > 0) add_bytes(values.data(), size * sizeof(values[0]));
  }

  std::string text(std::size_t count) const { return fmt::format("{}:{:08x}", count, sum_); }

 private:
  void add_bytes(const void* bytes, std::size_t size) {
    sum_ = crc32_z(sum_, static_cast<const Bytef*>(bytes), size);
  }

  uLong sum_ = 0;
};

std::string checksum(const Network& network, bool with_layer_names) {
  Checksum sum;
  for (const std::string& name : network.node_names) sum.add(name);
  for (const std::string& name : network.layer_names) {
    if (with_layer_names) sum.add(name);
  }
  sum.add(network.node_states);
  sum.add(network.state_layer);
  sum.add(network.state_arcs);
  sum.add(network.arc_target);
  sum.add(network.arc_weight);
  return sum.text(network.edge_count());
}

std::string checksum(std::span<const SeedSet> sets) {
  Checksum sum;
  for (const SeedSet& set : sets) {
    sum.add(set.name);
    sum.add(set.nodes);
  }
  return sum.text(sets.size());
}

/// The name of the first setting in `lines` that `others` lacks.
std::string first_lacking(const std::string& lines, const std::string& others) {
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);) {
    if (('\n' + others).find('\n' + line + '\n') == std::string::npos)
      return line.substr(0, line.find_first_of("=:"));
  }
  return "";
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard{parse_decimal<std::uint32_t>(parts[0]).value_or(0),
                    parse_decimal<std::uint32_t>(parts.back()).value_or(0)};
  if (parts.size() == 2 && shard.index >= 1 && shard.index <= shard.count) return shard;
  throw InputError(fmt::format(
      "‹shard› {}: give I/N with I from 1 to N, as in 1/8; in Slurm, start the array at 1", text));
}

std::pair<std::size_t, std::size_t> Shard::bounds(std::size_t seeds) const {
  if (index < 1 || index > count) throw InputError(fmt::format("there is no shard {}/{}", index, count));
  return {seeds * (index - 1) / count, seeds * index / count};
}

std::span<const SeedSet> Shard::of(std::span<const SeedSet> sets) const {
  const auto [first, end] = bounds(sets.size());
  return sets.subspan(first, end - first);
}

std::string ScanIdentity::difference(const ScanIdentity& other) const {
  if (version != other.version) return fmt::format("the version ({} and {})", version, other.version);
  if (network != other.network && network != other.network_with_layer_names) return "the network";
  if (seeds != other.seeds) return "the seeds";
  std::string option = first_lacking(options, other.options);
  if (option.empty()) option = first_lacking(other.options, options);
  return option.empty() ? "" : "the option ‹" + option + "›";
}

ScanIdentity identify_scan(const LocalModel& model, std::span<const SeedSet> sets,
                           const LocalOptions& options) {
  RunRecord record{"", {}, {{"random_seed", model.run().random_seed}}};
  record_search(model.options(), options, record);
  std::string lines;
  for (const auto& parameter : record.parameters) {
    std::visit([&](const auto& value) { lines += fmt::format("{}={}\n", parameter.first, value); },
               parameter.second);
  }
  // Layers are named after their files, which may be renamed. The names decide a result only through weights.
  const bool names_matter = !model.options().layer_weights.empty();
  return {std::string(version()), checksum(model.network(), names_matter), checksum(sets), lines,
          checksum(model.network(), true)};
}

bool is_scan_of(const ScanIdentity& scan, const Network& network) {
  return scan.network == checksum(network, false) || scan.network == checksum(network, true);
}

}  // namespace stratawalk
