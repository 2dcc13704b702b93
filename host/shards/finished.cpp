// The finished communities of a scan that will not be resumed.
#include <fmt/format.h>

#include <map>

#include "host/core/words.hpp"
#include "host/shards/checkpoint.hpp"
#include "host/shards/label.hpp"
#include "stratawalk/community_writer.hpp"

namespace stratawalk {
namespace {

/// A network without edges, of the names that the checkpoint has. One of 0.2.0 has only those of single
/// seeds; other nodes are then named by their numbers, and counted in `unnamed`. Such a network has only the
/// members, whose numbers in the checkpoint go to `numbers`.
Network names_alone(Checkpoint& checkpoint, std::vector<NodeId>& numbers, std::size_t& unnamed) {
  std::map<NodeId, std::string> of_members;
  Network network = checkpoint.read([&](std::span<const Community> batch) {
    for (const Community& community : batch) {
      const bool has_one_seed = std::ranges::count_if(community.members, &Member::is_seed) == 1;
      for (const Member& member : community.members) {
        std::string& name = of_members[member.node];
        if (member.is_seed && has_one_seed) name = community.name;
      }
    }
  });
  if (!network.node_names.empty()) of_members.clear();
  for (const auto& member : of_members) {
    unnamed += member.second.empty() ? 1 : 0;
    numbers.push_back(member.first);
    network.node_names.push_back(member.second.empty() ? fmt::format("node#{}", member.first + 1)
                                                       : member.second);
  }
  network.node_states = std::vector<std::uint32_t>(network.node_names.size() + 1);
  network.state_arcs = std::vector<std::uint32_t>{0};
  return network;
}

std::uint64_t seeds_of(const ScanIdentity& scan, const Shard& shard) {
  const auto [first, end] = shard.bounds(parse_count(split(scan.seeds, ':')[0]).value_or(0));
  return end - first;
}

}  // namespace

std::string write_finished(const std::string& path, const std::filesystem::path& output,
                           const Network* network) {
  Checkpoint checkpoint(path, Checkpoint::Use::read);
  if (!checkpoint.part())
    throw InputError(fmt::format("{} holds no communities that this version can read", path));
  const ScanIdentity& scan = checkpoint.part()->first;
  const Format format = format_of(output);
  if (network != nullptr ? !is_scan_of(scan, *network) : format == Format::graphml || format == Format::cx2)
    throw InputError(
        fmt::format("give ‹network› with the files that the scan of {} read, as they were named", path));
  std::size_t unnamed = 0;
  std::vector<NodeId> numbers;
  const Network names = network != nullptr ? Network{} : names_alone(checkpoint, numbers, unnamed);
  const Network& nodes = network != nullptr ? *network : names;
  const auto table_of = [&](std::span<const Community> batch) {
    for (const Community& community : batch) {
      if (std::ranges::any_of(community.members,
                              [&](const Member& one) { return one.node >= nodes.node_names.size(); }))
        throw InputError("the checkpoint is damaged; delete it");
    }
    ResultTable table = community_table(nodes, batch, contains(scan.options, "nested=true"));
    if (network == nullptr)
      std::erase_if(table.members.columns, [](const Column& one) { return one.name == "degree"; });
    return table;
  };

  OutputFile file(output, std::span(&path, 1));
  TableWriter writer(file, format, table_of({}), {"join", {path}, {}});
  std::uint64_t finished = 0;
  checkpoint.read([&](std::span<const Community> batch) {
    finished += std::ranges::count_if(batch, [](const Community& one) { return one.level <= 1; });
    std::vector<Community> renumbered(batch.begin(), batch.end());
    for (Community& community : renumbered) {
      for (Member& member : community.members) {
        if (!numbers.empty()) member.node = std::ranges::lower_bound(numbers, member.node) - numbers.begin();
      }
    }
    writer.add(table_of(renumbered));
  });
  writer.finish();
  file.commit();
  const std::uint64_t seeds = seeds_of(scan, checkpoint.part()->second);
  std::string warning = fmt::format("{} has {} of the scan's {} seeds; {} are missing", path, finished, seeds,
                                    seeds - finished);
  if (unnamed > 0) {
    warning += fmt::format(". It lacks the names of {}, written as node#N; give ‹network› to have them",
                           counted(unnamed, "member"));
  }
  return warning;
}

}  // namespace stratawalk
