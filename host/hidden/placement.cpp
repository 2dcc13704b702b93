#include "host/hidden/placement.hpp"

#include "host/device/fallback.hpp"
#include "kernels/hidden/gpu_table.hpp"

namespace stratawalk::hidden {
namespace {

/// Keeps the changes to the working graph since it was last restored, for the CPU to make again.
class FallingBackEngine final : public Engine {
 public:
  FallingBackEngine(const Graph& graph, const Placement& placement)
      : engine_(
            *placement.device,
            [&graph, placement] {
              return gpu_table<HiddenGpuTable>().make_engine(graph, placement.gpu_memory);
            },
            [this, &graph, placement] {
              std::unique_ptr<Engine> cpu = make_cpu_engine(graph, placement.threads);
              for (const Change& change : changes_) change(*cpu);
              return cpu;
            }),
        original_volume_(engine_([](Engine& on) { return on.original_volume(); })) {}

  u32 original_volume() const override { return original_volume_; }

  void restore() override {
    changes_.clear();
    engine_([](Engine& on) { on.restore(); });
  }
  void weaken(const Cover& cover, const std::vector<u32>& factors, bool sample, u64 key) override {
    make([=](Engine& on) { on.weaken(cover, factors, sample, key); });
  }
  void confine(const Cover& parts) override {
    make([=](Engine& on) { on.confine(parts); });
  }

  CoverWeights measure(const Cover& cover) override {
    return engine_([&](Engine& on) { return on.measure(cover); });
  }
  Cover cluster(Objective objective, float resolution, u64 key) override {
    return engine_([&](Engine& on) { return on.cluster(objective, resolution, key); });
  }
  Graph download() override {
    return engine_([](Engine& on) { return on.download(); });
  }

 private:
  using Change = std::function<void(Engine&)>;

  void make(Change change) {
    engine_(change);
    changes_.push_back(std::move(change));
  }

  std::vector<Change> changes_;
  FallingBack<Engine> engine_;
  u32 original_volume_;
};

class FallingBackSquarer final : public Squarer {
 public:
  FallingBackSquarer(const Graph& graph, const Placement& placement)
      : squarer_(
            *placement.device,
            [&graph, placement] {
              return gpu_table<HiddenGpuTable>().make_squarer(graph, placement.gpu_memory);
            },
            [&graph] { return make_cpu_squarer(graph); }) {}

  void prepare(NodeId first, NodeId last) override {
    squarer_([&](Squarer& on) { on.prepare(first, last); });
  }
  void add_row(NodeId row, double* sums) const override { squarer_.last().add_row(row, sums); }

 private:
  FallingBack<Squarer> squarer_;
};

bool is_on_gpu(const Placement& placement) {
  return placement.device != nullptr && placement.device->is_on_gpu();
}

}  // namespace

std::unique_ptr<Engine> make_engine(const Graph& graph, const Placement& placement) {
  if (is_on_gpu(placement)) return std::make_unique<FallingBackEngine>(graph, placement);
  return make_cpu_engine(graph, placement.threads);
}

std::unique_ptr<Squarer> make_squarer(const Graph& graph, const Placement& placement) {
  if (is_on_gpu(placement)) return std::make_unique<FallingBackSquarer>(graph, placement);
  return make_cpu_squarer(graph);
}

}  // namespace stratawalk::hidden
