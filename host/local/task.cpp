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
  return std::max(query_of_.size(), batch_.queries.size()) < limits_.queries &&
         (batch_.keys < limits_.keys || (leaves_teams_idle && batch_.keys < limits_.keys_for_teams));
}

TaskResult Task::answer(Engine& engine, int threads) const {
  TaskResult result{size(), {}};
  for (Levels& levels : levels_by_set(engine, threads, result.drawn_moves))
    std::ranges::move(levels, std::back_inserter(result.communities));
  return result;
}

std::vector<Task::Levels> Task::levels_by_set(Engine& engine, int threads, u64& drawn_moves) const {
  const Answers answers = batch_.queries.empty() ? Answers{} : engine.answer(planner_.plan(), batch_);
  for (const Totals& totals : answers.totals) drawn_moves += totals.drawn_moves;
  std::vector<Levels> by_set(size());
  parallel_for(threads, size(), 32, [&](std::size_t index, int) {
    by_set[index] = query_of_[index] == kNoQuery
                        ? std::vector{planner_.lone_community(sets_[index])}
                        : planner_.communities(sets_[index], batch_, answers, query_of_[index]);
  });

  std::vector<SeedSet> cramped;
  std::vector<Levels*> places;
  for (std::size_t index = 0; index < size(); ++index) {
    if (query_of_[index] == kNoQuery || !planner_.needs_more_candidates(batch_, answers, query_of_[index]))
      continue;
    cramped.push_back(sets_[index]);
    places.push_back(&by_set[index]);
  }
  if (cramped.empty()) return by_set;
  Planner wider = planner_.widened();
  for (std::size_t done = 0; done < cramped.size();) {
    const Task again(wider, std::span(cramped).subspan(done), limits_);
    for (Levels& levels : again.levels_by_set(engine, threads, drawn_moves))
      *places[done++] = std::move(levels);
  }
  return by_set;
}

}  // namespace stratawalk
