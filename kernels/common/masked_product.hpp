// (A·A) ∘ A for a symmetric matrix: the dot product of the two rows that each entry joins.
// Only the shorter row is read, so the work is the sum of min(d_i, d_j), however large the hubs.
#pragma once

#include <type_traits>
#include <vector>

#include "kernels/common/cpu_executor.hpp"

namespace stratawalk {

/// Compressed rows with ascending columns. Without `kValued`, every entry is 1.
template <bool kValued>
struct SymmetricMatrix {
  u32 rows;
  u32 entries;
  const u32* begin;
  const u32* column;
  const u32* value;

  SW_HD u32 length(u32 row) const { return begin[row + 1] - begin[row]; }
  SW_HD u32 at(u32 entry) const { return kValued ? value[entry] : 1; }
  /// Of two mirrored entries, the one in the longer row works out their product.
  SW_HD bool owns(u32 row, u32 entry) const {
    return (u64{length(column[entry])} << 32 | column[entry]) <= (u64{length(row)} << 32 | row);
  }
};

/// A pair of mirrored entries and their product.
struct MaskedEntry {
  u32 row, column;
  u32 entry, mirror;
  u64 dot;
};

/// Stores the product of an entry that `row` owns. `value_in_row(column)` reads that row.
template <bool kValued, class Lookup, class Store>
SW_HD void multiply_entry(const SymmetricMatrix<kValued>& matrix, u32 row, u32 entry, Lookup value_in_row,
                          const Store& store) {
  const u32 other = matrix.column[entry];
  const u32 begin = matrix.begin[other];
  const u32 end = matrix.begin[other + 1];
  u64 dot = 0;
  std::size_t next = begin;
  const auto term = [&](std::size_t at) { return u64{value_in_row(matrix.column[at])} * matrix.at(at); };
  for (; next + 4 <= end; next += 4) {
    const u64 first = term(next), second = term(next + 1), third = term(next + 2), fourth = term(next + 3);
    dot += (first + second) + (third + fourth);
  }
  for (; next < end; ++next) dot += term(next);
  store(MaskedEntry{row, other, entry, first_at_least(matrix.column, begin, end, row), dot});
}

/// Reads a row at ascending columns, with no scratch memory: it steps on where the next column is near,
/// and searches where it is far.
template <bool kValued>
struct RowCursor {
  SymmetricMatrix<kValued> matrix;
  u32 next, end;

  SW_HD u32 operator()(u32 wanted) {
    constexpr u32 kNear = 8;
    const bool near = end - next <= kNear || matrix.column[next + kNear - 1] >= wanted;
    next = first_at_least(matrix.column, next, near && end - next > kNear ? next + kNear : end, wanted);
    return next < end && matrix.column[next] == wanted ? matrix.at(next) : 0;
  }
};

/// The GPU's schedule: a thread for each entry.
template <class Executor, bool kValued, class Store>
void masked_product(const Executor& executor, SymmetricMatrix<kValued> matrix, Store store) {
  executor.for_each(matrix.entries, [=] SW_HD(std::size_t index) {
    const auto entry = static_cast<u32>(index);
    const u32 row = first_at_least(matrix.begin, 0, matrix.rows, entry + 1) - 1;
    if (!matrix.owns(row, entry)) return;
    multiply_entry(matrix, row, entry, RowCursor<kValued>{matrix, matrix.begin[row], matrix.begin[row + 1]},
                   store);
  });
}

/// The CPU's schedule: a thread spreads a row into a dense array of its own.
template <bool kValued, class Store>
void masked_product(const CpuExecutor& executor, SymmetricMatrix<kValued> matrix, Store store) {
  using Value = std::conditional_t<kValued, u32, u8>;
  std::vector<HostArray<Value>> dense_rows(executor.threads());
  std::vector<std::vector<u32>> owned_entries(executor.threads());
  parallel_for(executor.threads(), matrix.rows, 64, [&](std::size_t row, int worker) {
    if (dense_rows[worker].size() == 0) dense_rows[worker] = executor.zeros<Value>(matrix.rows);
    Value* dense = dense_rows[worker].data();
    const u32 begin = matrix.begin[row];
    const u32 end = matrix.begin[row + 1];
    std::vector<u32>& owned = owned_entries[worker];
    owned.resize(std::max<std::size_t>(owned.size(), end - begin + 1));
    std::size_t count = 0;
    for (u32 entry = begin; entry < end; ++entry) {
      dense[matrix.column[entry]] = matrix.at(entry);
      owned[count] = entry;
      count += matrix.owns(row, entry) ? 1 : 0;
    }
    const auto prefetch = [&](std::size_t index) {
      if (index >= count) return;
      const u32 other = matrix.column[owned[index]];
      prefetch_list(matrix.column + matrix.begin[other], matrix.length(other));
      if (kValued) prefetch_list(matrix.value + matrix.begin[other], matrix.length(other));
    };
    constexpr std::size_t kAhead = 4;
    for (std::size_t index = 0; index < kAhead; ++index) prefetch(index);
    for (std::size_t index = 0; index < count; ++index) {
      prefetch(index + kAhead);
      const u32 entry = owned[index];
      multiply_entry(
          matrix, row, entry, [dense](u32 column) { return dense[column]; }, store);
    }
    for (u32 entry = begin; entry < end; ++entry) dense[matrix.column[entry]] = 0;
  });
}

}  // namespace stratawalk
