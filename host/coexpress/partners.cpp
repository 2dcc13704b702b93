#include "host/coexpress/partners.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <mutex>

#include "host/coexpress/dot.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::coexpression {
namespace {

struct Candidate {
  u32 gene;
  float strength;  // As screened.
};

/// Each gene's best partners so far. Without a limit on them, a pair is held by its first gene alone.
class PartnerLists {
 public:
  PartnerLists(const GeneRows& rows, const CoexpressOptions& options, u32 block_size)
      : rows_(rows),
        options_(options),
        limited_(options.top > 0 && static_cast<std::size_t>(options.top) + 1 < rows.size()),
        top_(limited_ ? options.top : rows.size()),
        doubt_(2 * rounding_bound(rows[0].size())),
        block_size_(block_size),
        lists_(rows.size()),
        floors_(rows.size(), static_cast<float>(options.threshold) - doubt_),
        locks_(divide_up<std::size_t>(rows.size(), block_size)) {}

  u32 block_count() const { return locks_.size(); }

  void load(u32 number, Block& block) {
    const std::scoped_lock lock(locks_[number]);
    block.first = number * block_size_;
    const auto first = floors_.begin() + block.first;
    block.floors.assign(first, first + std::min<std::ptrdiff_t>(block_size_, floors_.end() - first));
  }

  /// The hits of one tile.
  void add(const std::vector<Hit>& hits) {
    if (hits.empty()) return;
    add_to(&Hit::row, &Hit::column, hits);
    if (limited_) add_to(&Hit::column, &Hit::row, hits);
    if (held_ <= (limited_ ? 4 : 1) * kMostCoexpressedPairs) return;
    throw InputError(fmt::format(
        "more than the limit of {} pairs reach the threshold; raise ‹threshold›, or set a lower ‹top›",
        kMostCoexpressedPairs));
  }

  std::vector<CoexpressedPair> edges(int threads) {
    parallel_for(threads, lists_.size(), 64, [&](std::size_t gene, int) {
      if (lists_[gene].size() > top_) keep_best(gene);
      std::ranges::sort(lists_[gene], {}, &Candidate::gene);
    });
    std::vector<CoexpressedPair> edges = chosen_pairs();
    lists_.clear();
    parallel_for(threads, edges.size(), 1024, [&](std::size_t at, int) {
      const std::span<const double> next = rows_[edges[std::min(at + 1, edges.size() - 1)].target];
      for (std::size_t line = 0; line < next.size(); line += 8) __builtin_prefetch(&next[line]);
      edges[at].correlation = correlation(edges[at].source, edges[at].target);
    });
    std::erase_if(edges, [&](const CoexpressedPair& edge) {
      return strength_of(edge.correlation, options_.is_signed) < options_.threshold || edge.correlation == 0;
    });
    return edges;
  }

 private:
  // Rounded, so that correlations that are equal on paper, as those of ranks often are, tie.
  double correlation(u32 a, u32 b) const { return std::round(dot(rows_[a], rows_[b]) * 1e12) / 1e12; }

  void add_to(u32 Hit::*own, u32 Hit::*other, const std::vector<Hit>& hits) {
    const std::scoped_lock lock(locks_[hits[0].*own / block_size_]);
    i64 added = 0;
    for (const Hit& hit : hits) {
      const u32 gene = hit.*own;
      if (hit.strength < floors_[gene]) continue;
      lists_[gene].push_back({hit.*other, hit.strength});
      ++added;
      if (lists_[gene].size() < 2 * top_) continue;
      keep_best(gene);
      added -= static_cast<i64>(top_);
    }
    held_ += added;
  }

  // Only candidates that rounding could move across the cut are summed again.
  void keep_best(u32 gene) {
    std::vector<Candidate>& list = lists_[gene];
    const auto last = list.begin() + static_cast<std::ptrdiff_t>(top_) - 1;
    std::ranges::nth_element(list, last, std::greater(), &Candidate::strength);
    const float cut = last->strength;
    floors_[gene] = std::max(floors_[gene], cut - doubt_);
    const auto end = std::partition(last + 1, list.end(),
                                    [&](const Candidate& one) { return one.strength >= cut - doubt_; });
    if (end != last + 1) {
      const auto doubtful = std::partition(list.begin(), last,
                                           [&](const Candidate& one) { return one.strength > cut + doubt_; });
      std::vector<std::tuple<double, u32, float>> settled;
      for (auto one = doubtful; one != end; ++one) {
        settled.emplace_back(-strength_of(correlation(gene, one->gene), options_.is_signed), one->gene,
                             one->strength);
      }
      std::ranges::sort(settled);
      std::ranges::transform(settled, doubtful, [](const auto& one) {
        return Candidate{std::get<1>(one), std::get<2>(one)};
      });
    }
    list.resize(top_);
  }

  std::vector<CoexpressedPair> chosen_pairs() const {
    const bool both = limited_ && options_.partners == Partners::both;
    const bool either = limited_ && !both;
    std::vector<CoexpressedPair> pairs;
    pairs.reserve(limited_ ? 0 : held_.load());
    for (u32 gene = 0; gene < lists_.size(); ++gene) {
      for (const Candidate& partner : lists_[gene]) {
        const auto is_returned = [&] {
          return std::ranges::binary_search(lists_[partner.gene], gene, {}, &Candidate::gene);
        };
        if (gene < partner.gene ? !both || is_returned() : either && !is_returned()) {
          pairs.push_back({std::min(gene, partner.gene), std::max(gene, partner.gene), 0});
        }
      }
    }
    const auto ends = [](const CoexpressedPair& pair) { return u64{pair.source} << 32 | pair.target; };
    if (either) std::ranges::sort(pairs, {}, ends);
    return pairs;
  }

  const GeneRows& rows_;
  const CoexpressOptions& options_;
  bool limited_;
  std::size_t top_;
  float doubt_;  // Screened strengths that differ by more are in their true order.
  u32 block_size_;
  std::vector<std::vector<Candidate>> lists_;
  std::vector<float> floors_;
  std::vector<std::mutex> locks_;  // One for each block's lists and floors.
  std::atomic<std::size_t> held_ = 0;
};

}  // namespace

std::vector<CoexpressedPair> find_edges(const GeneRows& rows, Screen& screen, const CoexpressOptions& options,
                                        const RunOptions& run) {
  PartnerLists lists(rows, options, screen.block_size());
  struct alignas(64) Tile {
    Block rows;
    Block columns;
    std::vector<Hit> hits;
  };
  std::vector<Tile> tiles(screen.workers());
  const u64 blocks = lists.block_count();
  const u64 total = blocks * (blocks + 1) / 2;
  const u64 step = 64 * tiles.size();
  for (u64 done = 0; done < total; done += step) {
    if (run.on_progress) run.on_progress({"tiles", done, total});
    parallel_for(screen.workers(), std::min(step, total - done), 1, [&](std::size_t index, int worker) {
      // Going round the diagonals, tiles that run at once seldom share a block.
      const u64 one = (done + index) % blocks;
      const u64 other = (one + (done + index) / blocks) % blocks;
      Tile& tile = tiles[worker];
      lists.load(std::min(one, other), tile.rows);
      lists.load(std::max(one, other), tile.columns);
      screen.find(tile.rows, tile.columns, worker, tile.hits);
      lists.add(tile.hits);
    });
  }
  return lists.edges(thread_count(run.threads));
}

}  // namespace stratawalk::coexpression
