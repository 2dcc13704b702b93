// Defines the function SW_PRODUCT, for the instructions SW_PRODUCT_TARGET if that is set. With Eigen built
// only once, for every processor, `coexpress` takes 1.4 times as long.
//
// The linker keeps one copy of each inline function, so none that other files share may be built for wider
// vectors. Hence no compiler flag: the standard headers come first, and only Eigen, under a namespace of
// this file's own, is built for the target.
#pragma once

#if !defined(__clang__)
// GCC 12 takes the "undefined" vectors in its own AVX-512 header for a mistake.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cerrno>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iosfwd>
#include <limits>
#include <memory>
#include <new>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "kernels/coexpress/product.hpp"

#ifdef SW_PRODUCT_TARGET
#include <immintrin.h>
HWY_PUSH_ATTRIBUTES(SW_PRODUCT_TARGET)
// Eigen chooses its code by these, which a pragma does not set.
#define __AVX__ 1
#define __AVX2__ 1
#define __FMA__ 1
#ifdef SW_PRODUCT_AVX512
#define __AVX512F__ 1
#define __AVX512DQ__ 1
#endif
#endif

#define EIGEN_DONT_PARALLELIZE
#define EIGEN_NO_DEBUG
#define Eigen HWY_CONCAT(eigen_, SW_PRODUCT)
#include <Eigen/Core>

namespace {

HWY_NOINLINE void multiply_here(const stratawalk::coexpression::Product& product) {
  using Rows = Eigen::Map<const Eigen::MatrixXf, Eigen::Unaligned, Eigen::OuterStride<>>;
  const Rows left(product.left, product.depth, product.rows, product.stride);
  const Rows right(product.right, product.depth, product.columns, product.stride);
  Eigen::Map<Eigen::MatrixXf> products(product.products, product.columns, product.rows);
  if (!product.add) products.setZero();
  products.noalias() += right.transpose() * left;
}

}  // namespace

#ifdef SW_PRODUCT_TARGET
HWY_POP_ATTRIBUTES
#endif

void stratawalk::coexpression::SW_PRODUCT(const Product& product) {  // NOLINT(misc-definitions-in-headers)
  multiply_here(product);
}
