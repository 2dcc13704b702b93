// The fit descends by projected gradients with Barzilai and Borwein's step, so its cost is linear in the
// layers.
#include "host/rank/fit.hpp"

#include "kernels/common/logarithm.hpp"

namespace stratawalk::ranking {
namespace {

using Vector = std::vector<double>;

/// e^x for x up to 0, by arithmetic alone, since `exp` rounds differently in each maths library.
float portable_exp(float x) {
  constexpr float kLeast = -80, kRounder = 0x1.8p23F;
  constexpr u32 kMantissaBits = 23;
  x = std::max(x, kLeast);
  const float shifted = x / kLogOfTwo + kRounder;
  const float rest = x - (shifted - kRounder) * kLogOfTwo;
  float series = 1;
  for (const float term : {1.0F / 6, 1.0F / 5, 1.0F / 4, 1.0F / 3, 1.0F / 2, 1.0F})
    series = 1 + series * rest * term;
  return bits_as<float>(bits_as<u32>(series) + (bits_as<u32>(shifted) << kMantissaBits));
}

float dot(const Terms& one, const Terms& other) {
  return one[kOneStep] * other[kOneStep] + one[kTwoSteps] * other[kTwoSteps] + one[kDegree] * other[kDegree];
}

Vector flat(const Coefficients& coefficients) {
  Vector values;
  for (const Terms& terms : coefficients) values.insert(values.end(), terms.begin(), terms.end());
  return values;
}

Coefficients by_layer(const Vector& values) {
  Coefficients coefficients(values.size() / kFeatureCount);
  for (std::size_t at = 0; at < values.size(); ++at)
    coefficients[at / kFeatureCount][at % kFeatureCount] = static_cast<float>(values[at]);
  return coefficients;
}

class Regression {
 public:
  Regression(const StepGraph& graph, const Features& features, const SeedSet& seeds,
             const Coefficients& prior, const Coefficients& ridge)
      : graph_(graph),
        features_(features),
        count_(effective_count(seeds)),
        prior_(flat(prior)),
        ridge_(flat(ridge)),
        shares_(graph.node_count()) {
    for (std::size_t at = 0; at < seeds.nodes.size(); ++at)
      shares_[seeds.nodes[at]] = static_cast<float>(seeds.weights[at]);
    seed_means_ = means(std::identity());
  }

  Vector solve() {
    constexpr int kMostSteps = 200;
    constexpr std::size_t kCostsRemembered =
        8;                             // A step may be worse than the last, but not than all of these.
    constexpr double kSettled = 0.01;  // The gain in log likelihood that the slope still promises.
    Point here = point_at(prior_);
    const Vector curvature = curvatures();
    std::vector<double> costs(kCostsRemembered, here.cost);
    double length = 1;
    for (int step = 0; step < kMostSteps; ++step) {
      const Vector full = moved(here, curvature, 1);
      double promised = 0;
      for (std::size_t at = 0; at < full.size(); ++at) promised += here.slope[at] * (here.at[at] - full[at]);
      if (promised < kSettled) break;
      Point next = point_at(moved(here, curvature, length));
      if (next.cost >= std::ranges::max(costs)) {
        length /= 4;
        continue;
      }
      double distance = 0, bend = 0;
      for (std::size_t at = 0; at < full.size(); ++at) {
        const double change = next.at[at] - here.at[at];
        distance += change * change * curvature[at];
        bend += change * (next.slope[at] - here.slope[at]);
      }
      length = bend > 0 ? distance / bend : 1;
      here = std::move(next);
      costs.erase(costs.begin());
      costs.push_back(here.cost);
    }
    return here.at;
  }

 private:
  struct Point {
    Vector at, slope;
    double cost = 0;
  };

  /// Of `value_of(feature)`, for each feature, weighted by `shares_`.
  template <class ValueOf>
  Vector means(const ValueOf& value_of) const {
    Vector sums(prior_.size());
    const auto add = [&](LayerId layer, const Terms& terms, float share) {
      for (std::size_t at = 0; at < kFeatureCount; ++at)
        sums[std::size_t{layer} * kFeatureCount + at] += share * value_of(terms[at]);
    };
    for (NodeId node = 0; node < shares_.size(); ++node)
      add(graph_.layer_count(), features_.of_node[node], shares_[node]);
    for (u32 state = 0; state < features_.of_state.size(); ++state)
      add(graph_.network.state_layer[state], features_.of_state[state], shares_[graph_.state_node[state]]);
    return sums;
  }

  Point point_at(Vector coefficients) {
    Point point{std::move(coefficients), {}};
    point.cost = count_ * log_sum_exp(scores_of(graph_, features_, by_layer(point.at)), &shares_);
    point.slope = means(std::identity());
    for (std::size_t at = 0; at < prior_.size(); ++at) {
      const double away = point.at[at] - prior_[at];
      point.cost += ridge_[at] * away * away / 2 - count_ * point.at[at] * seed_means_[at];
      point.slope[at] = count_ * (point.slope[at] - seed_means_[at]) + ridge_[at] * away;
    }
    return point;
  }

  /// Of the cost along each coefficient, at the last point.
  Vector curvatures() const {
    const Vector mean = means(std::identity());
    Vector curvature = means([](float value) { return value * value; });
    for (std::size_t at = 0; at < mean.size(); ++at)
      curvature[at] = count_ * std::max(0.0, curvature[at] - mean[at] * mean[at]) + ridge_[at];
    return curvature;
  }

  static Vector moved(const Point& from, const Vector& curvature, double length) {
    Vector to = from.at;
    for (std::size_t at = 0; at < to.size(); ++at) {
      to[at] -= length * from.slope[at] / curvature[at];
      if (at % kFeatureCount != kDegree) to[at] = std::max(0.0, to[at]);
    }
    return to;
  }

  const StepGraph& graph_;
  const Features& features_;
  double count_;
  Vector prior_, ridge_, seed_means_;
  std::vector<float> shares_;
};

}  // namespace

double effective_count(const SeedSet& seeds) {
  return 1 / std::inner_product(seeds.weights.begin(), seeds.weights.end(), seeds.weights.begin(), 0.0);
}

double log_sum_exp(const std::vector<float>& scores, std::vector<float>* shares) {
  const float largest = std::ranges::max(scores);
  std::vector<float> powers(scores.size());
  std::ranges::transform(scores, powers.begin(),
                         [largest](float score) { return portable_exp(score - largest); });
  const auto sum = static_cast<float>(std::accumulate(powers.begin(), powers.end(), 0.0));
  if (shares != nullptr)
    std::ranges::transform(powers, shares->begin(), [sum](float power) { return power / sum; });
  return double{largest} + portable_log(sum);
}

std::vector<float> scores_of(const StepGraph& graph, const Features& features,
                             const Coefficients& coefficients) {
  std::vector<float> scores(graph.node_count());
  for (NodeId node = 0; node < scores.size(); ++node) {
    float score =
        graph.is_of(node, features.type) ? dot(features.of_node[node], coefficients.back()) : -INFINITY;
    if (!features.of_state.empty()) {
      graph.for_each_state(node, [&](u32 state) {
        score += dot(features.of_state[state], coefficients[graph.network.state_layer[state]]);
      });
    }
    scores[node] = score;
  }
  return scores;
}

Coefficients fit(const StepGraph& graph, const Features& features, const SeedSet& seeds,
                 const Coefficients& prior, const Coefficients& ridge) {
  return by_layer(Regression(graph, features, seeds, prior, ridge).solve());
}

}  // namespace stratawalk::ranking
