#pragma once

#include <algorithm>
#include <vector>

namespace stratawalk {

/// Benjamini and Hochberg's q, for the best rows of so many tests, which are by rising p. `scaled(p, factor)`
/// multiplies, so that p may be held as its logarithm.
template <class Row, class Scaled>
void adjust_for_discoveries(std::vector<Row>& rows, std::size_t tests, double Row::*p, double Row::*q,
                            double certain, const Scaled& scaled) {
  double least = certain;
  for (std::size_t rank = rows.size(); rank > 0; --rank) {
    Row& row = rows[rank - 1];
    row.*q = least = std::min(least, scaled(row.*p, static_cast<double>(tests) / static_cast<double>(rank)));
  }
}

}  // namespace stratawalk
