#pragma once

namespace stratawalk {

/// The similarity of two sets, from their sizes and the number of members that they share.
double jaccard(auto shared, auto size, auto other_size) {
  return static_cast<double>(shared) / static_cast<double>(size + other_size - shared);
}

}  // namespace stratawalk
