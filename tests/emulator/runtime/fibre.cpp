#include "tests/emulator/runtime/fibre.hpp"

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>

// Each is null unless the program has that sanitizer's library.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __tsan_acquire
#pragma weak __tsan_release
#pragma weak __tsan_create_fiber
#pragma weak __tsan_get_current_fiber
#pragma weak __tsan_switch_to_fiber

namespace stratawalk::emulator {
namespace {

namespace context = boost::context;

constexpr std::size_t kStackBytes = 256 << 10;
constexpr std::size_t kCacheLine = 64, kLinesInPage = 64;

bool checks_addresses() {
  return __sanitizer_start_switch_fiber != nullptr;
}

bool checks_threads() {
  return __tsan_switch_to_fiber != nullptr;
}

}  // namespace

void release(void* address) {
  if (checks_threads()) __tsan_release(address);
}

void acquire(void* address) {
  if (checks_threads()) __tsan_acquire(address);
}

Fibre::Fibre(std::function<void()> body, unsigned number) : body_(std::move(body)) {
  context::protected_fixedsize_stack allocator(kStackBytes);
  const context::stack_context stack = allocator.allocate();
  char* const top = static_cast<char*>(stack.sp);
  own_stack_ = {top - stack.size, stack.size};
  if (checks_threads()) {
    outer_identity_ = __tsan_get_current_fiber();
    own_identity_ = __tsan_create_fiber(0);
  }
  // Stacks that all began at a page's end would crowd into a few of the cache's sets.
  const std::size_t unused = number % kLinesInPage * kCacheLine;
  inside_ = {std::allocator_arg, context::preallocated(top - unused, stack.size - unused, stack), allocator,
             [this](context::fiber&& outside) {
               outside_ = std::move(outside);
               if (checks_addresses())
                 __sanitizer_finish_switch_fiber(nullptr, &outer_stack_.bottom, &outer_stack_.size);
               body_();
               return std::move(outside_);
             }};
}

void Fibre::resume() {
  void* frames = nullptr;
  if (checks_addresses()) __sanitizer_start_switch_fiber(&frames, own_stack_.bottom, own_stack_.size);
  if (checks_threads()) __tsan_switch_to_fiber(own_identity_, __tsan_switch_to_fiber_no_sync);
  inside_ = std::move(inside_).resume();
  if (checks_addresses()) __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}

void Fibre::suspend() {
  void* frames = nullptr;
  if (checks_addresses()) __sanitizer_start_switch_fiber(&frames, outer_stack_.bottom, outer_stack_.size);
  if (checks_threads()) __tsan_switch_to_fiber(outer_identity_, __tsan_switch_to_fiber_no_sync);
  outside_ = std::move(outside_).resume();
  if (checks_addresses()) __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}

}  // namespace stratawalk::emulator
