#include <fmt/format.h>

#include "stratawalk/modules.hpp"

namespace stratawalk {

ResultTable modules_table(const Network& network, const ModuleResult& result) {
  const std::vector<Module>& all = result.modules;
  const auto name_of = [](std::size_t at) { return fmt::format("M{}", at + 1); };
  const auto name = [&](const Module& one) { return name_of(&one - all.data()); };
  const auto names_among = [](const Words& words, auto Module::*positions) {
    return [&words, positions](const Module& one) {
      Words names;
      for (const std::uint32_t at : one.*positions) names.push_back(words[at]);
      return names;
    };
  };
  ResultTable table{"modules"};
  table.add_members(network, all, &Module::members);
  Column::Floats shares;
  for (const Module& one : all) shares.insert(shares.end(), one.shares.begin(), one.shares.end());
  table.members.add("share", std::move(shares));
  table.rows.add("module", all, name).except_in({Format::json});
  table.rows.add("name", all, name).only_in({Format::json});
  table.rows.add("rank", all, [&](const Module& one) { return &one - all.data() + 1; });
  table.rows.add("size", all, [](const Module& one) { return one.members.size(); })
      .except_in({Format::graphml});
  table.rows.add("score", all, &Module::score);
  table.rows.add("support", all, [](const Module& one) { return one.seeds.size(); });
  table.rows.add("agreement", all, &Module::agreement);
  table.rows.add("density", all, &Module::density);
  table.rows.add("layers", all, names_among(network.layer_names, &Module::layers));
  table.rows.add("parent", all, [&](const Module& one) {
    return one.parent ? std::optional(name_of(*one.parent)) : std::nullopt;
  });
  // Beside every member, the seeds would make a table grow with the square of a module's size.
  table.rows.add("seeds", all, names_among(network.node_names, &Module::seeds)).only_in({Format::json});
  table.about.add_one("communities", result.communities);
  table.about.add_one("candidates", result.candidates);
  return table;
}

}  // namespace stratawalk
