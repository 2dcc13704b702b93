// A scan in parts that run anywhere, and join into the bytes of a single run.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "stratawalk/local.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {

/// One of `count` runs of consecutive seeds, whose lengths differ by one at most.
struct Shard {
  std::uint32_t index = 1;  ///< From 1.
  std::uint32_t count = 1;

  /// From `I/N`.
  static Shard parse(std::string_view text);
  /// Its first seed and the one after its last, in a scan of so many.
  std::pair<std::size_t, std::size_t> bounds(std::size_t seeds) const;
  std::span<const SeedSet> of(std::span<const SeedSet> sets) const;

  bool operator==(const Shard&) const = default;
};

/// What decides a scan's communities, and so must be the same for parts of it to fit together.
struct ScanIdentity {
  std::string version;
  std::string network;  ///< Counts and a checksum.
  std::string seeds;    ///< Likewise, of the whole scan.
  std::string options;  ///< As NAME=VALUE, a line each.
  /// What 0.2.0 stored as `network`, which the layers' names always went into. It is not stored any more.
  std::string network_with_layer_names = {};

  /// For people: the first thing that differs, such as `the network`. Empty if nothing does.
  std::string difference(const ScanIdentity& other) const;
};

ScanIdentity identify_scan(const LocalModel& model, std::span<const SeedSet> sets,
                           const LocalOptions& options);

/// What a shard's file is a part of. Tables have no room for it, so it lies beside them in `.NAME.shard`.
struct ShardLabel {
  ScanIdentity scan;
  Shard shard;
  Format format = Format::tsv;
};

/// Commits `file`, which was opened at `path`, and labels it.
void commit_shard(OutputFile& file, const std::filesystem::path& path, const ShardLabel& label);

/// Whether `path` is that shard, whole. Throws InputError if it is a shard of another scan.
bool holds_shard(const std::filesystem::path& path, const ShardLabel& label);

/// Refuses unless `paths` are all the shards of one scan, each once, in any order; or are one checkpoint,
/// whose finished communities it writes. That needs the scan's `network` for degrees and edges, and for the
/// names that a checkpoint of 0.2.0 lacks. Returns a warning of what the output lacks, if it does.
std::string join_shards(std::span<const std::string> paths, const std::filesystem::path& output,
                        const Network* network = nullptr);

}  // namespace stratawalk
