// One file of seeds or sets. Such files are small, so one is held whole while its layout is told.
#pragma once

#include <unordered_map>

#include "host/io/tables/set_layout.hpp"

namespace stratawalk::reading {

/// Gathers sets by name, in the order in which they come.
class Groups {
 public:
  void add(std::string_view set, std::string_view member, std::optional<double> weight = {}) {
    if (last_ >= sets_.size() || sets_[last_].name != set)
      last_ = position_.try_emplace(std::string(set), sets_.size()).first->second;
    if (last_ == sets_.size()) sets_.push_back({std::string(set), {}});
    sets_[last_].members.emplace_back(member);
    if (weight) sets_[last_].weights.push_back(*weight);
  }
  /// Later sets are new ones, whatever their names.
  void close() {
    position_.clear();
    last_ = sets_.size();
  }
  std::vector<NamedSet> take() { return std::move(sets_); }

 private:
  std::vector<NamedSet> sets_;
  std::unordered_map<std::string, std::size_t> position_;
  std::size_t last_ = 0;
};

struct SetFile {
  std::vector<NamedSet> sets;  ///< Members are as written, and may repeat.
  std::string how;             ///< For people.
  std::vector<std::string> warnings = {};
};

/// With `top_only`, it reads the first lines, and leaves `input` as it was.
SetFile read_set_file(TextInput& input, SetUse use, const ColumnChoice& choice, const IsKnown& is_known,
                      const SeedOptions& seeds, bool top_only = false);

/// Whether it has communities as JSON, or is Infomap's `.clu` or `.tree`.
bool is_tool_output(const TextInput& input);
/// Those, and Pajek's `.clu`. Of any other file it reads nothing.
std::optional<SetFile> read_tool_output(TextInput& input);

}  // namespace stratawalk::reading
