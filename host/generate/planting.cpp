#include "host/generate/planting.hpp"

#include <algorithm>

#include "host/core/require.hpp"

namespace stratawalk {
namespace {

constexpr double kDegreeSpread = 100, kSizeSpread = 20;
constexpr u32 kPropensityStream = ~0U;

/// From 1 to `most`, with a density in proportion to x^-exponent.
double power_law(double exponent, double most, RandomStream& random) {
  const double rise = 1 - exponent;
  if (std::abs(rise) < 1e-6) return std::pow(most, random.uniform());
  return std::pow(1 + random.uniform() * (std::pow(most, rise) - 1), 1 / rise);
}

struct Ranked {
  double propensity;
  NodeId node;
};

std::vector<Ranked> by_falling_propensity(Nodes nodes, std::span<const double> propensity) {
  std::vector<Ranked> ranked(nodes.size());
  std::ranges::transform(nodes, ranked.begin(), [&](NodeId node) { return Ranked{propensity[node], node}; });
  std::ranges::stable_sort(ranked, std::greater<>(), &Ranked::propensity);
  return ranked;
}

/// The pairs of a row and a column; where those are one list, of a row and a later one.
struct Pairs {
  std::span<const Ranked> rows, columns;

  std::size_t first_column(std::size_t row) const { return rows.data() == columns.data() ? row + 1 : 0; }

  /// The factor on the propensities' products at which the chances, each at most 1, have this mean.
  /// Their sum is concave in it, so Newton's steps rise to it from 0.
  double scale_for(double probability) const {
    if (probability >= 1) return 1;
    std::vector<double> sum_from(columns.size() + 1);
    for (std::size_t at = columns.size(); at-- > 0;) sum_from[at] = sum_from[at + 1] + columns[at].propensity;
    for (double scale = 0;;) {
      double pairs = 0, certain = 0, slope = 0;
      std::size_t uncertain = columns.size();
      for (std::size_t row = 0; row < rows.size(); ++row) {
        while (uncertain > 0 && scale * rows[row].propensity * columns[uncertain - 1].propensity < 1)
          --uncertain;
        const std::size_t first = first_column(row), split = std::max(first, uncertain);
        pairs += static_cast<double>(columns.size() - first);
        certain += static_cast<double>(split - first);
        slope += rows[row].propensity * sum_from[split];
      }
      const double next = slope > 0 ? (probability * pairs - certain) / slope : scale;
      if (next <= scale * (1 + 1e-4)) return next;
      scale = next;
    }
  }

  // Miller and Hagberg's method: chances fall along a row, so it skips ahead by the last and thins what it
  // meets.
  void join(double probability, RandomStream& random, std::vector<Edge>& edges) const {
    if (probability <= 0) return;
    const double scale = scale_for(probability);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto chance_at = [&](std::size_t column) {
        return std::min(1.0, scale * rows[row].propensity * columns[column].propensity);
      };
      for (std::size_t column = first_column(row); column < columns.size(); ++column) {
        const double bound = chance_at(column);
        const double misses = bound < 1 ? std::log1p(-random.uniform()) / std::log1p(-bound) : 0;
        if (!(misses < static_cast<double>(columns.size() - column))) break;
        column += static_cast<std::size_t>(misses);
        if (random.uniform() * bound < chance_at(column))
          edges.push_back({rows[row].node, columns[column].node});
      }
    }
  }
};

}  // namespace

void check_generator(const Options& options, const Skew& skew) {
  options.check();
  if (skew.degrees != 0) require_within("‹degree_exponent›, unless 0,", skew.degrees, 1, 10);
  if (skew.sizes != 0) require_within("‹size_exponent›, unless 0,", skew.sizes, 1, 10);
}

Planter::Planter(u32 nodes, const Skew& skew, u64 random_seed)
    : size_exponent_(skew.sizes), propensity_(skew.degrees > 0 ? nodes : 0) {
  RandomStream random(random_seed, kPropensityStream);
  for (double& propensity : propensity_) propensity = power_law(skew.degrees, kDegreeSpread, random);
}

std::vector<Nodes> Planter::split(Nodes nodes, u32 size, RandomStream& random) const {
  if (size_exponent_ > 0) return deal(nodes, divide_up<std::size_t>(nodes.size(), size), random);
  std::vector<Nodes> pieces;
  for (; !nodes.empty(); nodes = nodes.subspan(pieces.back().size()))
    pieces.push_back(nodes.first(std::min<std::size_t>(nodes.size(), size)));
  return pieces;
}

std::vector<Nodes> Planter::deal(Nodes nodes, u32 count, RandomStream& random) const {
  const std::size_t least = std::min<std::size_t>(3, nodes.size() / count);
  const auto spare = static_cast<double>(nodes.size() - least * count);
  std::vector<double> shares_up_to(count);
  double total = 0;
  for (double& share : shares_up_to)
    share = total += size_exponent_ > 0 ? power_law(size_exponent_, kSizeSpread, random) : 1;
  std::vector<Nodes> pieces;
  for (std::size_t begin = 0; pieces.size() < count; begin += pieces.back().size()) {
    const std::size_t end =
        least * (pieces.size() + 1) + std::llround(shares_up_to[pieces.size()] / total * spare);
    pieces.push_back(nodes.subspan(begin, end - begin));
  }
  return pieces;
}

void Planter::join_within(Nodes nodes, double probability, RandomStream& random,
                          std::vector<Edge>& edges) const {
  if (propensity_.empty()) return add_random_edges(nodes, probability, random, edges);
  const std::vector<Ranked> ranked = by_falling_propensity(nodes, propensity_);
  Pairs{ranked, ranked}.join(probability, random, edges);
}

void Planter::join_across(Nodes left, Nodes right, double probability, RandomStream& random,
                          std::vector<Edge>& edges) const {
  if (left.empty() || right.empty()) return;
  if (!propensity_.empty()) {
    return Pairs{by_falling_propensity(left, propensity_), by_falling_propensity(right, propensity_)}.join(
        probability, random, edges);
  }
  random.sample(left.size() * right.size(), probability, [&](u64 pair) {
    edges.push_back({left[pair / right.size()], right[pair % right.size()]});
  });
}

NamedSet named_set(std::string name, Nodes nodes, const std::vector<std::string>& node_names) {
  NamedSet set{std::move(name), {}};
  for (const NodeId node : nodes) set.members.push_back(node_names[node]);
  std::ranges::sort(set.members);
  return set;
}

}  // namespace stratawalk
