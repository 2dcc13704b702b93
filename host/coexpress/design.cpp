#include "host/coexpress/design.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "host/coexpress/dot.hpp"
#include "host/core/words.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::coexpression {

Design::Design(std::size_t samples, std::span<const Covariate> covariates) {
  add(std::vector<double>(samples, 1));
  for (const Covariate& covariate : covariates) {
    const std::string name = shown(covariate.name);
    if (std::max(covariate.numbers.size(), covariate.groups.size()) != samples ||
        std::min(covariate.numbers.size(), covariate.groups.size()) != 0) {
      throw InputError(
          fmt::format("the covariate {} needs a number, or a group, for each of {} samples", name, samples));
    }
    if (!std::ranges::all_of(covariate.numbers, [](double number) { return std::isfinite(number); })) {
      throw InputError(fmt::format("the covariate {} has a missing or infinite value; fill it in", name));
    }
    if (!covariate.numbers.empty()) add(covariate.numbers);
    for (const std::string& group : std::set(covariate.groups.begin(), covariate.groups.end())) {
      std::vector<double> column(samples);
      for (std::size_t at = 0; at < samples; ++at) column[at] = covariate.groups[at] == group ? 1 : 0;
      add(std::move(column));
    }
    // With one degree of freedom, every correlation is 1 or -1.
    if (degrees_of_freedom() < 2) {
      throw InputError(
          fmt::format("with the covariate {}, nothing of the {} samples is left to correlate; choose fewer "
                      "with ‹covariate›",
                      name, samples));
    }
  }
}

void Design::remove_from(std::span<double> values) const {
  for (const std::vector<double>& axis : basis_) add_multiple(values, -dot(values, axis), axis);
}

// Gram-Schmidt, twice over for accuracy. A column that the others explain adds nothing.
void Design::add(std::vector<double> column) {
  const double before = dot(column, column);
  remove_from(column);
  remove_from(column);
  const double after = dot(column, column);
  if (after <= 1e-20 * before) return;
  scale(column, 1 / std::sqrt(after));
  basis_.push_back(std::move(column));
}

}  // namespace stratawalk::coexpression
