// Seed lists, gene lists and sets.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "stratawalk/name_map.hpp"
#include "stratawalk/network.hpp"
#include "stratawalk/options.hpp"

namespace stratawalk {

struct NamedSet {
  std::string name;
  std::vector<std::string> members;  ///< Distinct, in the file's order.
  std::vector<double> weights =
      {};  ///< Of seeds: one for each member, by absolute value. Empty if all are alike.
  /// Whether it was given as a set, as in GMT, and so is no line of a list even if named after its one
  /// member.
  bool stands_alone = false;

  bool operator==(const NamedSet& other) const {
    return name == other.name && members == other.members && weights == other.weights;
  }
};

/// What sets are read for. It settles what a plain list is, and what sets without a name are called.
enum class SetUse {
  reference,  ///< Such sets are numbered from 1, and sets of one name become `S` and `S (2)`.
  seeds,      ///< A list gives one set for each name, named after it.
  found,  ///< Such sets are named after their line, and so never after a node. Of nested levels, the first.
  communities,  ///< As `found`, but every level is a set, and so is a list.
  genes,        ///< All names are one set.
};

/// Which rows of a table are seeds, and what each weighs. A column is given by its heading or its number.
struct SeedOptions {
  std::string seed_weight = {};  ///< Empty: the column `weight`, if there is one.
  /// Such as `padj<0.05` or `abs(logFC)>=1`. All must hold, and one text may join several with `&`.
  std::vector<std::string> seeds_where = {};
  /// What to do with a table of tests, some plainly not significant, whose rows are neither picked nor
  /// weighed. `accept` is for a job that takes each gene of a list on its own.
  enum class WholeTests { warn, refuse, accept } whole_tests = WholeTests::warn;

  bool is_set() const { return !seed_weight.empty() || !seeds_where.empty(); }
  /// Adds them to a record, if they are set.
  void record(RunRecord& record) const;
};

Options describe(SeedOptions& options);

/// A file or a table to read, or sets that only need their names mapped.
using SetSource = std::variant<Input, std::vector<NamedSet>>;

struct ComparedSets {
  std::vector<NamedSet> found, reference;
  std::vector<std::string> background;
};

/// Reads all the sets of a run. The network's names settle what is ambiguous, such as a header or the column
/// of genes. Names that it lacks go through the map, and are kept.
struct SetReader {
  const Network* network = nullptr;
  NameMap map = {};
  ColumnRoles columns = {};
  /// Given a line for people on how each file was read.
  std::function<void(const std::string&)> on_note = {};
  std::function<void(const std::string&)> on_warning = {};

  std::vector<NamedSet> read(SetSource source, SetUse use) const;
  std::vector<NamedSet> read_seeds(SetSource source, const SeedOptions& options) const;
  /// Where there are several files, each one's name comes before its sets'.
  std::vector<NamedSet> read_references(std::vector<SetSource> sources) const;
  /// Without a network, each side's names settle what is ambiguous in the other.
  ComparedSets read_compared(SetSource found, SetUse use, std::vector<SetSource> references,
                             std::optional<SetSource> background = {}) const;
};

inline std::vector<NamedSet> read_sets(const std::string& path) {
  return SetReader{}.read(path, SetUse::reference);
}

inline std::vector<NamedSet> read_sets(const std::string& path, const Network& network) {
  return SetReader{&network}.read(path, SetUse::reference);
}

inline std::vector<NamedSet> read_found(const std::string& path, const Network* network = nullptr) {
  return SetReader{network}.read(path, SetUse::found);
}

inline std::vector<NamedSet> read_seeds(const std::string& path, const Network& network) {
  return SetReader{&network}.read(path, SetUse::seeds);
}

}  // namespace stratawalk
