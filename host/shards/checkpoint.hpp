// The communities that a scan has found so far, in a file that only grows.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>

#include "stratawalk/shards.hpp"

namespace stratawalk {

/// The file is a heading with the layout's version, then records of a length, a CRC-32 and bytes. The first
/// says which scan this is. Each later one is a batch of communities, the nodes' names or types, or the name
/// of a run's unfinished output. A record that a kill or a crash tore is dropped, with all that follows it.
class Checkpoint {
 public:
  enum class Use { read, write };
  /// To write, it creates the file if need be, and locks it. Throws InputError if that is in use or is
  /// something else.
  Checkpoint(std::filesystem::path path, Use use);

  static bool is_one(const std::filesystem::path& path);

  /// The scan that it is a part of. Empty if it holds nothing yet.
  const std::optional<std::pair<ScanIdentity, Shard>>& part() const { return part_; }
  /// For people: what shows that it holds another scan. Empty if nothing does.
  std::string difference(const ScanIdentity& scan, const Shard& shard) const;
  /// Gives `sink` the batches that are kept, and returns a network of only the nodes' names and types, which
  /// 0.2.0 did not keep.
  Network read(const LocalModel::Sink& sink);
  /// Reads it, and prepares to add more of this scan.
  void go_on(const ScanIdentity& scan, const Shard& shard, const Network& network,
             const LocalModel::Sink& sink);
  /// Has the next run delete this run's unfinished output, should this one be killed outright.
  void note_draft(const std::filesystem::path& draft);
  void add(std::span<const Community> batch);
  void remove();

 private:
  bool read_record(std::string& record);
  void write_record(std::string_view record);
  void cut_at(long position);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  Use use_;
  bool same_layout_ = true;
  std::optional<std::pair<ScanIdentity, Shard>> part_;
  long first_batch_ = 0;  ///< Where the record after the first begins.
  long size_ = 0;         ///< When opened.
  long read_up_to_ = 0;   ///< The end of the last whole record.
};

/// `join_shards` of a checkpoint.
std::string write_finished(const std::string& path, const std::filesystem::path& output,
                           const Network* network);

}  // namespace stratawalk
