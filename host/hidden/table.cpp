#include <fmt/compile.h>
#include <fmt/format.h>

#include "stratawalk/hidden.hpp"

namespace stratawalk {

std::vector<std::string> community_names(const std::vector<HiddenCommunity>& communities) {
  std::vector<std::string> names;
  names.reserve(communities.size());
  for (std::size_t at = 0, first = 0; at < communities.size(); ++at) {
    const HiddenCommunity& community = communities[at];
    if (community.stratum != communities[first].stratum || community.level != communities[first].level)
      first = at;
    names.push_back(
        fmt::format(FMT_COMPILE("S{}.L{}.C{}"), community.stratum, community.level, at - first + 1));
  }
  return names;
}

ResultTable hidden_table(const Network& network, const HiddenResult& result) {
  using One = HiddenCommunity;
  const std::vector<One>& all = result.communities;
  const Words names = community_names(all);
  const auto parent = [&](const One& one) {
    return one.parent ? std::optional(names[*one.parent]) : std::nullopt;
  };
  ResultTable table{"communities"};
  table.add_members(network, all, &One::members);
  table.is_hierarchy = true;
  for (const One& one : all) table.parents.emplace_back(one.parent);
  table.rows.add("community", names, std::identity()).except_in({Format::json});
  table.rows.add("name", names, std::identity()).only_in({Format::json});
  table.rows.add("stratum", all, &One::stratum);
  table.rows.add("level", all, &One::level);
  table.rows.add("parent", all, parent);
  table.rows.add("size", all, [](const One& one) { return one.members.size(); }).except_in({Format::graphml});
  table.rows.add("modularity", all, &One::modularity);
  table.rows.add("hiddenness", all, &One::hiddenness);
  table.rows.add("reproducibility", all, &One::reproducibility);

  table.about.add_one("choice", result.choice.empty() ? std::nullopt : std::optional(result.choice));
  Table trials, strata;
  trials.add("strata", result.trials, &StrataTrial::strata);
  trials.add("agreement", result.trials, &StrataTrial::agreement);
  trials.add("nested", result.trials, &StrataTrial::nested);
  trials.add("faint", result.trials, &StrataTrial::faint);
  strata.add("stratum", result.strata, [&](const Stratum& one) { return &one - result.strata.data() + 1; });
  strata.add("modularity", result.strata, &Stratum::modularity);
  strata.add("agreement", result.strata, &Stratum::agreement);
  table.annexes = {{"trials", trials}, {"strata", strata}};
  return table;
}

}  // namespace stratawalk
