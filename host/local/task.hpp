// One batch of a scan, from seed sets to communities.
#pragma once

#include "host/local/planner.hpp"
#include "kernels/local/engine.hpp"

namespace stratawalk {

struct TaskResult {
  std::size_t sets = 0;
  std::vector<Community> communities;
  u64 drawn_moves = 0;
};

/// As many of the first sets as fit in a batch. They and the planner must outlive it.
class Task {
 public:
  Task(Planner& planner, std::span<const SeedSet> sets, const BatchLimits& limits);

  std::size_t size() const { return sets_.size(); }
  TaskResult answer(Engine& engine, int threads) const;

 private:
  static constexpr u32 kNoQuery = ~0U;
  using Levels = std::vector<Community>;

  bool has_room() const;
  std::vector<Levels> levels_by_set(Engine& engine, int threads, u64& drawn_moves) const;

  const Planner& planner_;
  BatchLimits limits_;
  std::span<const SeedSet> sets_;
  Batch batch_;
  std::vector<u32> query_of_;
};

}  // namespace stratawalk
