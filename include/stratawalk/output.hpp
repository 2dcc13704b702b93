#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "stratawalk/choices.hpp"

namespace stratawalk {

enum class Format { tsv, gmt, json, graphml, csv, cx2 };

inline Choices<Format> choices_of(Format) {
  return {{"tsv", Format::tsv},   {"csv", Format::csv},         {"gmt", Format::gmt},
          {"json", Format::json}, {"graphml", Format::graphml}, {"cx2", Format::cx2}};
}

/// The format that a file's extension names, looking through `.gz`; TSV where it names none. One that names a
/// format that is not written here, such as `.xlsx`, is an InputError.
Format format_of(const std::filesystem::path& path);

/// The formats that suit a kind of result.
inline const std::vector kSetFormats{Format::tsv,  Format::csv,     Format::gmt,
                                     Format::json, Format::graphml, Format::cx2};
inline const std::vector kTableFormats{Format::tsv, Format::csv, Format::json};
inline const std::vector kEdgeListFormats{Format::tsv, Format::csv};

/// The format that was `named`, or else the path's. Throws InputError unless it is among those that `suit`.
Format output_format(const std::filesystem::path& path, std::optional<Format> named,
                     std::span<const Format> suit = kSetFormats);

struct ResultTable;

/// What JSON output records about the run that made it.
struct RunRecord {
  using Value = std::variant<bool, std::uint64_t, double, std::string>;
  std::string command;
  std::vector<std::string> inputs;
  std::vector<std::pair<std::string, Value>> parameters;
  /// Numbers about the whole result, which stand beside those.
  std::vector<std::pair<std::string, double>> findings = {};
  /// Adds columns to each batch of sets before it is written, as `best_sets_of` does.
  std::function<void(ResultTable&)> annotate = {};
};

/// A file that appears whole, at `commit`, or not at all. A name ending in `.gz` is compressed.
/// An empty path or `-` is standard output; it, pipes and devices are written as they go.
class OutputFile {
 public:
  /// Refuses a folder, and a path that is one of `inputs`, where `-` is standard input.
  explicit OutputFile(const std::filesystem::path& path, std::span<const std::string> inputs = {});
  ~OutputFile();

  void write(std::string_view text);
  void commit();
  /// The file that is written until then. Empty for what is written as it goes.
  std::filesystem::path draft() const;

  /// Deletes every uncommitted file of this process. Safe to call in a signal handler.
  static void discard_all() noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stratawalk
