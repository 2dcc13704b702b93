// A scan, or a shard of one, written to a file in a way that survives being killed.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "stratawalk/shards.hpp"

namespace stratawalk {

struct ScanFileOptions {
  std::filesystem::path path;         ///< As for OutputFile.
  std::optional<Format> format = {};  ///< By default from the path.
  std::optional<Shard> shard = {};
  /// A scan always goes on from its own checkpoint. This refuses another's, where the scan would go without
  /// one.
  bool resume = false;
  std::function<void(std::string_view)> on_note = {};  ///< For people: what became of a checkpoint.
};

/// From its first second on, or from the start with `resume`, a scan also keeps its communities in the
/// checkpoint `PATH.resume`, which it deletes once the file is whole.
class ScanFile {
 public:
  /// Opens the file at once, so that a wrong path is refused before any work.
  explicit ScanFile(ScanFileOptions options, std::span<const std::string> inputs = {});

  /// Writes and commits the file. `sets` are those of the whole scan. `also` is given all that is written.
  ScanReport scan(LocalModel& model, std::span<const SeedSet> sets, const LocalOptions& options,
                  const RunRecord& record, const LocalModel::Sink& also = {});

 private:
  ScanFileOptions options_;
  OutputFile file_;
};

}  // namespace stratawalk
