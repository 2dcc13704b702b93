#pragma once

#include <gtest/gtest.h>

#include "tests/emulator/runtime/machine.hpp"

namespace stratawalk::test {

/// For tests that change the emulated machine from within. The library remembers its GPUs and their canaries,
/// so each test needs a process of its own, as CTest gives it.
class Emulated : public testing::Test {
 protected:
  Emulated() { emulator::reset(); }
  ~Emulated() override { emulator::settings() = usual_; }

 private:
  emulator::Settings usual_ = emulator::settings();
};

}  // namespace stratawalk::test
