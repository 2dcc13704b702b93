// The model's masked product on its own, and cuSPARSE's product to check and time it against.
#pragma once

#include "kernels/local/engine.hpp"

namespace stratawalk {

TimedCounts masked_square_on_gpu(const Pattern& matrix, u64 memory);
TimedCounts library_product_on_gpu(const Pattern& left, const Pattern& right, const Pattern& mask,
                                   u64 memory);

}  // namespace stratawalk
