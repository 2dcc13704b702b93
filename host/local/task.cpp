#include "host/local/task.hpp"

#include <algorithm>

#include "kernels/common/parallel.hpp"

namespace stratawalk {

Task::Task(Planner& planner, std::span<const SeedSet> sets, const BatchLimits& limits)
    : planner_(planner), limits_(limits) {
  do {
    const auto next = static_cast<u32>(batch_.queries.size());
    query_of_.push_back(planner.add(sets[query_of_.size()], batch_) ? next : kNoQuery);
  } while (query_of_.size() < sets.size() && has_room());
  sets_ = sets.first(query_of_.size());
  batch_.following = sets.size() - sets_.size();
}

bool Task::has_room() const {
  const bool leaves_teams_idle = batch_.queries.size() < limits_.teams;
  return query_of_.size() < limits_.queries &&
         (batch_.keys < limits_.keys || (leaves_teams_idle && batch_.keys < limits_.keys_for_teams));
}

TaskResult Task::answer(Engine& engine, int threads) const {
  const Answers answers = batch_.queries.empty() ? Answers{} : engine.answer(planner_.plan(), batch_);
  std::vector<Levels> by_set(size());
  parallel_for(threads, size(), 32, [&](std::size_t index, int) {
    by_set[index] = query_of_[index] == kNoQuery
                        ? std::vector{planner_.lone_community(sets_[index])}
                        : planner_.communities(sets_[index], batch_, answers, query_of_[index]);
  });
  give_bare_seeds_a_neighbour(engine, threads, by_set);

  TaskResult result{size(), {}};
  for (const Totals& totals : answers.totals) result.drawn_moves += totals.drawn_moves;
  for (Levels& levels : by_set) std::ranges::move(levels, std::back_inserter(result.communities));
  return result;
}

// The refined cut adds the seeds' best neighbour where it would leave them alone, but it sees only the nodes
// with the highest scores. In the rare case that no neighbour is among those, all scores are asked for.
void Task::give_bare_seeds_a_neighbour(Engine& engine, int threads, std::vector<Levels>& by_set) const {
  std::vector<SeedSet> bare_sets;
  std::vector<Community*> bare;
  for (std::size_t index = 0; index < size(); ++index) {
    if (planner_.neighbours_if_bare(by_set[index][0]).empty()) continue;
    bare_sets.push_back(sets_[index]);
    bare.push_back(by_set[index].data());
  }
  if (bare.empty()) return;
  Planner uncut = planner_.without_cut();
  for (std::size_t done = 0; done < bare.size();) {
    TaskResult rankings = Task(uncut, std::span(bare_sets).subspan(done), limits_).answer(engine, threads);
    for (Community& ranking : rankings.communities) {
      Community& community = *bare[done++];
      const std::vector<NodeId> neighbours = planner_.neighbours_if_bare(community);
      const auto best = std::ranges::find_if(ranking.members, [&](const Member& member) {
        return !member.is_seed && std::ranges::binary_search(neighbours, member.node);
      });
      if (best == ranking.members.end()) continue;
      std::erase_if(ranking.members, [kept = best->node](const Member& member) {
        return !member.is_seed && member.node != kept;
      });
      community.members.assign(ranking.members.begin(), ranking.members.end());
    }
  }
}

}  // namespace stratawalk
