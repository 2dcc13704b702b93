#include "stratawalk/run.hpp"

namespace stratawalk {

Options describe(RunOptions& run) {
  using Gpus = Option::CountsOrWord;
  const auto set_gpus = [&run](const Gpus& gpus) {
    run.gpus = gpus.index() == 0 ? std::get<0>(gpus) : parse_gpus(std::get<std::string>(gpus));
  };
  Options all;
  all.group("Running");
  all.add("device", run.device, "auto takes a GPU where the job is large enough to gain");
  all.add("threads", run.threads, "CPU threads; 0 for every core");
  all.add("random_seed", run.random_seed, "The same number gives the same result");
  all.add("gpu_memory", run.gpu_memory, "The most to take on a GPU; 0 for all that is free").typed_as("SIZE");
  all.group("Scaling");
  all.add("gpus", Access<Gpus>{[&run] { return run.gpus; }, set_gpus}, "all|I,J,...",
          "The GPUs that share a scan, numbered from 0");
  return all;
}

}  // namespace stratawalk
