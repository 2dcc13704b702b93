// Seed lists and reference sets.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stratawalk/network.hpp"

namespace stratawalk {

struct NamedSet {
  std::string name;
  std::vector<std::string> members;  ///< Distinct, in the file's order.

  bool operator==(const NamedSet&) const = default;
};

/// Reads one set a line, GMT, `node label` pairs or a long table. Sets without a name are numbered from 1.
std::vector<NamedSet> read_sets(const std::string& path);
/// Where a table names its members in several ways, takes the one that the network uses.
std::vector<NamedSet> read_sets(const std::string& path, const Network& network);

/// The sets of several files, with each file's name before its sets' where there are more than one.
/// `on_file` is given each file's path and sets.
std::vector<NamedSet> read_set_files(
    const std::vector<std::string>& paths, const Network* network,
    const std::function<void(const std::string&, const std::vector<NamedSet>&)>& on_file = {});

/// Reads a tool's communities: whatever `read_sets` reads, this program's JSON, Infomap's `.clu` and `.tree`,
/// and Pajek's `.clu`. A set without a name is named after its line, and so never after a node.
std::vector<NamedSet> read_found(const std::string& path, const Network* network = nullptr);

/// Reads seeds: a plain list gives one set per name, named after it; GMT and long tables give their sets.
/// The network's names settle what is ambiguous, such as a header; names that it lacks are kept.
std::vector<NamedSet> read_seeds(const std::string& path, const Network& network);

/// As `read_found`, but a list of genes, one a line, is one community.
std::vector<NamedSet> read_communities(const std::string& path, const Network* network = nullptr);

/// Reads a list of genes. The sets' members tell a header, or the right column of a table, as a network's
/// would.
std::vector<std::string> read_gene_list(const std::string& path, const std::vector<NamedSet>& sets);

}  // namespace stratawalk
