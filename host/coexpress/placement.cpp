#include "host/coexpress/placement.hpp"

#include "kernels/common/parallel.hpp"

namespace stratawalk::coexpression {
namespace {

std::vector<Block> split(const Block& whole, u32 size) {
  std::vector<Block> parts;
  for (u32 first = 0; first < whole.size(); first += size) {
    const auto floors = whole.floors.begin() + first;
    parts.push_back({whole.first + first, {floors, floors + std::min(size, whole.size() - first)}});
  }
  return parts;
}

/// Screens a GPU's tile on the CPU, whose threads share it as tiles of their own size.
void find_in_parts(Screen& screen, const Block& rows, const Block& columns, std::vector<Hit>& hits) {
  const std::vector<Block> row_parts = split(rows, screen.block_size());
  const std::vector<Block> column_parts = split(columns, screen.block_size());
  std::vector<std::vector<Hit>> found(row_parts.size() * column_parts.size());
  parallel_for(screen.workers(), found.size(), 1, [&](std::size_t tile, int worker) {
    const Block& row_part = row_parts[tile / column_parts.size()];
    const Block& column_part = column_parts[tile % column_parts.size()];
    if (row_part.first <= column_part.first) screen.find(row_part, column_part, worker, found[tile]);
  });
  hits.clear();
  for (const std::vector<Hit>& part : found) hits.insert(hits.end(), part.begin(), part.end());
}

/// Its tiles stay the GPU's after that has failed, since the job has counted them.
class FallingBackScreen final : public Screen {
 public:
  FallingBackScreen(const Profiles& profiles, JobDevice& device, u32 block_size)
      : block_size_(std::min(block_size, profiles.genes)),
        screen_(
            device,
            [this, &profiles, &device] {
              return gpu_table<GpuScreenTable>().make_screen(profiles, block_size_, device.run().gpu_memory);
            },
            [&profiles, &device] { return make_cpu_screen(profiles, thread_count(device.run().threads)); }) {}

  u32 block_size() const override { return block_size_; }
  int workers() const override { return 1; }

  void find(const Block& rows, const Block& columns, int, std::vector<Hit>& hits) override {
    screen_([&](Screen& on) {
      if (on.block_size() >= block_size_) return on.find(rows, columns, 0, hits);
      find_in_parts(on, rows, columns, hits);
    });
  }

 private:
  u32 block_size_;
  FallingBack<Screen> screen_;
};

}  // namespace

std::unique_ptr<Screen> make_screen(const Profiles& profiles, JobDevice& device, u32 gpu_block_size) {
  if (device.is_on_gpu()) return std::make_unique<FallingBackScreen>(profiles, device, gpu_block_size);
  return make_cpu_screen(profiles, thread_count(device.run().threads));
}

}  // namespace stratawalk::coexpression
