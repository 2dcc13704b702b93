#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "host/core/jaccard.hpp"
#include "host/core/set_index.hpp"

namespace stratawalk::evaluation {

using Members = std::vector<NodeId>;  ///< Ascending.
using Sets = std::span<const Members>;

inline SetIndex index_of(Sets sets, std::size_t nodes) {
  SetIndex index(nodes);
  for (const Members& members : sets) index.add(members);
  return index;
}

inline double overlap(double shared, double a, double b) {
  return shared * shared / (a * b);
}

}  // namespace stratawalk::evaluation
