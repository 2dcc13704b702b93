#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/common/host_array.hpp"
#include "kernels/common/team.hpp"
#include "kernels/local/cut/refine.hpp"
#include "kernels/local/cut/select.hpp"

namespace stratawalk {

/// The CPU's way to the ties among candidates: they are a small part of all their ties, and are copied once.
struct CopiedTies {
  const TieView& ties;
  const u64* keys;
  HostArray<u32> rank_of;  ///< By node. `kUnranked` between queries.
  std::vector<std::size_t> begin;
  std::vector<u32> others, weights;

  void open(const SerialTeam&, u32 count);

  template <class Visit>
  void visit(u32 rank, u32, u32, u32, const Visit& visit) const {
    for (std::size_t tie = begin[rank], end = begin[rank + 1]; tie < end; ++tie)
      visit(others[tie], weights[tie]);
  }
};

/// Turns one query's masses at a time into its members.
class CpuCutter {
 public:
  /// Offers the query's nodes, and returns their summed squares.
  using Offer = std::function<u64(const Candidates&)>;

  /// The view must outlive it, and be complete by the first refined cut.
  CpuCutter(const TieView& ties, u32 nodes);

  /// `totals` lacks the squares.
  void cut(const Plan& plan, const BatchView& batch, u32 index, Totals totals, Answers& answers,
           const Offer& offer_all);

 private:
  CopiedTies among_;
  HostArray<u64> offered_, spare_;
  std::vector<Candidate> candidates_;
  std::vector<float> changes_;
  SelectionCounters counters_{};
};

}  // namespace stratawalk
