#include "host/complexes/placement.hpp"

namespace stratawalk::complexes {
namespace {

class FallingBackEngine final : public Engine {
 public:
  explicit FallingBackEngine(JobDevice& device)
      : engine_(
            device, [&device] { return gpu_table<GpuComplexesTable>().make_engine(device.run().gpu_memory); },
            [this, &device] {
              is_loaded_ = false;
              return make_cpu_engine(thread_count(device.run().threads));
            }) {}

  std::vector<u64> shared_weight(const std::vector<u32>& node_arcs, const std::vector<u32>& target,
                                 const std::vector<u32>& weight) override {
    return engine_([&](Engine& on) { return on.shared_weight(node_arcs, target, weight); });
  }

  /// The graph is loaded by the next call that needs it, on whichever engine takes that call.
  void load(const ThinGraph& graph) override {
    graph_ = &graph;
    is_loaded_ = false;
  }

  std::vector<Trail> search(const std::vector<Start>& starts, const Schedule& schedule) override {
    return engine_([&](Engine& on) { return loaded(on).search(starts, schedule); });
  }
  std::vector<Measures> measure(const SetList& sets) override {
    return engine_([&](Engine& on) { return loaded(on).measure(sets); });
  }

 private:
  Engine& loaded(Engine& engine) {
    if (!is_loaded_) engine.load(*graph_);
    is_loaded_ = true;
    return engine;
  }

  FallingBack<Engine> engine_;
  const ThinGraph* graph_ = nullptr;
  bool is_loaded_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_engine(JobDevice& device) {
  return std::make_unique<FallingBackEngine>(device);
}

}  // namespace stratawalk::complexes
