// Finds the strongly correlated pairs in one tile of the correlation matrix, in single precision.
// Devices may round differently, within `rounding_bound`: the host settles whatever that could change.
#pragma once

#include <memory>
#include <vector>

#include "kernels/common/portable.hpp"

namespace stratawalk::coexpression {

/// Genes' values with mean 0 and length 1, so that a dot product is a correlation.
struct Profiles {
  std::vector<float> values;  ///< One gene after another.
  u32 genes = 0;
  u32 samples = 0;
  bool is_signed = false;

  const float* of(u32 gene) const { return values.data() + std::size_t{gene} * samples; }
};

/// How far a dot product of two profiles can be from the true one, summed in any order. Each of its terms
/// is rounded at most once a sample and a few times more, and their sizes sum to at most 1.
inline float rounding_bound(u32 samples) {
  const float rounds = static_cast<float>(samples + 16) * 0x1p-24F;
  return rounds / (1 - rounds);
}

/// What pairs are ranked by.
template <class Number>
SW_HD Number strength_of(Number correlation, bool is_signed) {
  return is_signed || correlation >= 0 ? correlation : -correlation;
}

/// Consecutive genes, each with the strength below which it takes no partner.
struct Block {
  u32 first = 0;
  std::vector<float> floors;

  u32 size() const { return static_cast<u32>(floors.size()); }
};

struct Hit {
  u32 row;
  u32 column;
  float strength;
};

class Screen {
 public:
  virtual ~Screen() = default;

  /// The most genes in a block.
  virtual u32 block_size() const = 0;
  /// How many threads may call `find` at once, each with its own `worker`.
  virtual int workers() const = 0;
  /// Sets `hits` to pairs with row < column, in any order. They include all whose true strength exceeds the
  /// floor of either gene by the rounding bound.
  virtual void find(const Block& rows, const Block& columns, int worker, std::vector<Hit>& hits) = 0;
};

/// The profiles must outlive it.
std::unique_ptr<Screen> make_cpu_screen(const Profiles& profiles, int threads);

struct GpuScreenTable {
  static constexpr const char* kSymbol = "stratawalk_gpu_screen";
  std::unique_ptr<Screen> (*make_screen)(const Profiles& profiles, u32 block_size, u64 memory_limit);
};

inline constexpr u32 kGpuBlockSize = 2048;

}  // namespace stratawalk::coexpression
