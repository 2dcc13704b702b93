// Scratch files, the built program, and the public data, for tests.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/device/gpu.hpp"
#include "stratawalk/doctor.hpp"

namespace stratawalk::test {

struct Outcome {
  int exit_code;
  std::string out;
  std::string err;
};

/// A fresh folder that is deleted with this object.
class Workspace {
 public:
  Workspace();
  ~Workspace();

  std::string path(std::string_view name) const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view text) const;
  std::string read(std::string_view name) const;
  std::vector<std::string> files() const;
  /// Runs a shell command in the folder, with the built `stratawalk` on the path.
  Outcome shell(const std::string& command) const;

 private:
  std::filesystem::path folder_;
};

/// There must be some checks, and all must have passed.
void expect_all_passed(const std::vector<KernelCheck>& checks);

/// The absolute path of a file in the data folder beside the project.
std::string shared_data(std::string_view name = "");

}  // namespace stratawalk::test

#define REQUIRE_SHARED_DATA()                                      \
  if (!std::filesystem::exists(::stratawalk::test::shared_data())) \
  GTEST_SKIP() << "the public data in ../shared/data is absent"

#define REQUIRE_GPU()                  \
  if (!::stratawalk::gpu_status().gpu) \
  GTEST_SKIP() << "no GPU: " << ::stratawalk::gpu_status().problem->cause()
