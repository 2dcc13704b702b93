// A team is the threads that work on one item together: a block on a GPU (kernels/cuda/team.cuh), one
// thread on the CPU. Code for a team is a series of phases. Every thread runs the code between phases,
// so it must write no shared memory there, and must use `read` for values that a later phase changes.
#pragma once

#include <algorithm>
#include <numeric>

#include "kernels/common/portable.hpp"

namespace stratawalk {

/// One of the threads that share a row: it takes items index, index + count, and so on.
struct SerialLane {
  static constexpr u32 index = 0;
  static constexpr u32 count = 1;

  /// Adds to memory that the row's other lanes add to as well.
  template <class T>
  void add(T* sum, T value) const {
    *sum += value;
  }
  /// The same, for a sum that every lane of the row adds to at this point.
  void add_together(u64* sum, u64 value) const { *sum += value; }
};

struct SerialTeam {
  /// A phase: `body(index)` for each index below `count`, in any order.
  template <class Body>
  void each(u32 count, const Body& body) const {
    for (u32 index = 0; index < count; ++index) body(index);
  }

  /// A phase: `body(row, lane)` for each lane of each row.
  template <class Body>
  void each_row(u32 rows, const Body& body) const {
    for (u32 row = 0; row < rows; ++row) body(row, SerialLane{});
  }

  /// A phase: `body(thread, threads)` for each thread.
  template <class Body>
  void each_thread(const Body& body) const {
    body(0U, 1U);
  }

  /// A phase run by one thread.
  template <class Body>
  void once(const Body& body) const {
    body();
  }

  /// A phase that returns the sum of the u64 values of `body(index)`.
  template <class Body>
  u64 sum(u32 count, const Body& body) const {
    u64 total = 0;
    for (u32 index = 0; index < count; ++index) total += body(index);
    return total;
  }

  /// A phase that returns the largest u64 value of `body(index)`, or 0.
  template <class Body>
  u64 largest(u32 count, const Body& body) const {
    u64 best = 0;
    for (u32 index = 0; index < count; ++index) best = std::max<u64>(best, body(index));
    return best;
  }

  /// A phase that turns values[0, count) into offsets values[0, count], and returns the last.
  u32 counts_to_offsets(u32* values, u32 count) const {
    values[count] = 0;
    std::exclusive_scan(values, values + count + 1, values, 0U);
    return values[count];
  }

  template <class T>
  T read(const T& value) const {
    return value;
  }

  /// Within a phase: adds, and returns what was there.
  template <class T>
  T add(T* sum, T value) const {
    const T before = *sum;
    *sum += value;
    return before;
  }

  /// Within a phase: appends `value` if `wanted`. The list has room for one more than it comes to hold.
  template <class T>
  void append_if(bool wanted, T* list, u32* size, T value) const {
    list[*size] = value;
    *size += wanted ? 1 : 0;
  }

  /// Within a phase: writes `value` if the slot holds `vacant`, and returns what was there.
  u32 claim(u32* slot, u32 vacant, u32 value) const {
    const u32 before = *slot;
    if (before == vacant) *slot = value;
    return before;
  }
};

}  // namespace stratawalk
