#include <fmt/format.h>

#include "commands.hpp"
#include "flags.hpp"
#include "stratawalk/doctor.hpp"

namespace stratawalk::cli {

void add_doctor(CLI::App& app) {
  const auto flags = std::make_shared<CommonFlags>();
  CLI::App& command =
      *app.add_subcommand("doctor", "List the devices, and run each GPU kernel against its CPU twin");
  add_output_flags(command, *flags);
  add_run_flags(command, *flags);
  command.callback([flags] {
    OutputFile file(flags->output);
    const Diagnosis diagnosis = diagnose(flags->run);
    file.write(fmt::format("stratawalk {}\nCPU: {}\nGPU: {}\n", version(), diagnosis.cpu, diagnosis.gpu));
    bool passed = true;
    for (const KernelCheck& check : diagnosis.checks) {
      file.write(fmt::format("  {:<7}{}\n", check.passed ? "ok" : "FAILED", check.name));
      passed = passed && check.passed;
    }
    if (diagnosis.checks.empty()) file.write("No GPU kernel was run. Every command works on the CPU.\n");
    file.commit();
    if (!passed)
      throw std::runtime_error("the GPU and the CPU disagree; use --device cpu, and report this output");
  });
}

}  // namespace stratawalk::cli
