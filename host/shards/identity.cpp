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

  /// As if all that was added to `later` were added here.
  void append(const Checksum& later) { sum_ = crc32_combine(sum_, later.sum_, later.bytes_); }

  std::string text(std::size_t count) const { return fmt::format("{}:{:08x}", count, sum_); }

 private:
  void add_bytes(const void* bytes, std::size_t size) {
    sum_ = crc32_z(sum_, static_cast<const Bytef*>(bytes), size);
    bytes_ += static_cast<z_off_t>(size);
  }

  uLong sum_ = 0;
  z_off_t bytes_ = 0;
};

struct NetworkChecksums {
  std::string without_layer_names, with_layer_names;
};

NetworkChecksums checksums(const Network& network) {
  Checksum unnamed, arrays;
  for (const std::string& name : network.node_names) unnamed.add(name);
  for (const std::string& name : network.type_names) unnamed.add(name);
  Checksum named = unnamed;
  for (const std::string& name : network.layer_names) named.add(name);
  // Stored checksums are of the first arrays alone, so later ones count only where they hold something.
  constexpr int kArraysAlwaysSummed = 5;
  int visited = 0;
  for_each_array(network, [&](const char*, const auto& array) {
    if (++visited <= kArraysAlwaysSummed || !array.empty()) arrays.add(array);
  });
  unnamed.append(arrays);
  named.append(arrays);
  return {unnamed.text(network.edge_count()), named.text(network.edge_count())};
}

std::string checksum(std::span<const SeedSet> sets) {
  Checksum sum;
  for (const SeedSet& set : sets) {
    sum.add(set.name);
    sum.add(set.nodes);
    if (set.weights.size() > 1) sum.add(set.weights);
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
  const auto [unnamed, named] = checksums(model.network());
  return {std::string(version()), names_matter ? named : unnamed, checksum(sets), lines, named};
}

bool is_scan_of(const ScanIdentity& scan, const Network& network) {
  const auto [unnamed, named] = checksums(network);
  return scan.network == unnamed || scan.network == named;
}

}  // namespace stratawalk
