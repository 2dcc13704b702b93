#include "tests/emulator/runtime/machine.hpp"

#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "tests/emulator/runtime/state.hpp"

namespace stratawalk::emulator {
namespace {

constexpr int kKiB = 1 << 10;
constexpr u64 kGiB = u64{1} << 30;

// An RTX 2070 Super, an RTX 4070 and an H100 SXM, with the limits of their compute capabilities.
constexpr Card kCards[] = {{"turing", 7, 5, 40, 1024, 64 * kKiB, 64 * kKiB, 8 * kGiB, false},
                           {"desktop", 8, 9, 46, 1536, 100 * kKiB, 99 * kKiB, 12 * kGiB, true},
                           {"h100", 9, 0, 132, 2048, 228 * kKiB, 227 * kKiB, 80 * kGiB, false}};

[[noreturn]] void refuse_setting(const std::string& message) {
  constexpr int kWrongInput = 2;
  std::fprintf(stderr, "emulator: %s\n", message.c_str());
  std::_Exit(kWrongInput);
}

template <class Number>
Number from_environment(const std::string& name, Number usual) {
  const char* const value = std::getenv(name.c_str());
  if (value == nullptr) return usual;
  const std::string_view text(value);
  Number number{};
  const auto parsed = std::from_chars(text.begin(), text.end(), number);
  if (parsed.ec != std::errc{} || parsed.ptr != text.end()) refuse_setting(name + " must be a whole number");
  return number;
}

Settings read_settings() {
  const char* const name = std::getenv("EMU_CARD");
  Card card = card_named(name == nullptr ? "desktop" : name);
  card.memory = from_environment("EMU_MEMORY", card.memory);
  return {.card = card,
          .gpus = from_environment("EMU_GPUS", 1),
          .has_pools = from_environment("EMU_POOLS", 1) != 0,
          .seed = from_environment<u64>("EMU_SEED", 1),
          .failing_step = from_environment<u64>("EMU_FAIL", 0),
          .miscounting_gpu = from_environment("EMU_WRONG", -1)};
}

}  // namespace

Card card_named(std::string_view name) {
  for (const Card& card : kCards) {
    if (card.name == name) return card;
  }
  refuse_setting("EMU_CARD must be turing, desktop or h100");
}

Settings& settings() {
  static Settings chosen = read_settings();
  return chosen;
}

State& state() {
  static State& only = *new State;  // Never destroyed, since a static object may free its arrays at exit.
  return only;
}

int& current_gpu() {
  thread_local int gpu = 0;
  return gpu;
}

Counts counts() {
  const std::lock_guard lock(state().mutex);
  return state().counts;
}

u64 held_bytes(int gpu) {
  const std::lock_guard lock(state().mutex);
  return state().gpus[gpu].held_bytes;
}

void reset() {
  const std::lock_guard lock(state().mutex);
  state().counts = {};
  for (auto& entry : state().gpus) entry.second.health = Gpu::Health::sound;
}

Call::Call(cudaStream_t stream) : lock_(state().mutex), gpu_(state().gpus[current_gpu()]) {
  if (stream == nullptr || state().gpus[stream->gpu].health == Gpu::Health::lost) return;
  if (stream->gpu != current_gpu()) abort_for("a stream of another GPU was used");
}

cudaError_t Call::refusal() const {
  static const pid_t first_user = getpid();
  if (getpid() != first_user) abort_for("CUDA was used after a fork");
  return noted(gpu_.health == Gpu::Health::lost ? cudaErrorLaunchFailure : cudaSuccess);
}

bool Call::is_failing_step() const {
  return ++state().counts.steps == settings().failing_step;
}

float product_error() {
  constexpr float kSlightlyLow = 0.99F;
  return current_gpu() == settings().miscounting_gpu ? kSlightlyLow : 1;
}

void abort_for(const char* misuse) {
  std::fprintf(stderr, "emulator: %s\n", misuse);
  std::abort();
}

}  // namespace stratawalk::emulator
