#include "console.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

namespace stratawalk::cli {
namespace {

using Seconds = std::chrono::duration<double>;

/// Unlike fmt::print, this does not throw where standard error is closed.
void print(const std::string& text) {
  std::fputs(spell_options(text, Spelling::flag).c_str(), stderr);
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet) {}

Console::~Console() {
  clear_bar();
}

void Console::say(std::string_view line) {
  if (quiet_) return;
  clear_bar();
  print(fmt::format("{}\n", line));
}

void Console::warn(std::string_view line) {
  clear_bar();
  print(fmt::format("warning: {}\n", line));
}

void Console::watch(RunOptions& run) {
  run.on_progress = [this](const Progress& progress) { show(progress); };
  run.on_warning = [this](std::string_view line) { warn(line); };
}

void Console::show(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (progress.done == 0) bar_started_ = now;
  if (quiet_ || progress.done == 0 || Seconds(now - bar_drawn_).count() < 0.1) return;
  bar_drawn_ = now;
  if (isatty(STDERR_FILENO) == 0) return;
  constexpr int kWidth = 24;
  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  const auto left = static_cast<long>(Seconds(now - bar_started_).count() * (1 - share) / share + 1);
  print(fmt::format("\r[{:<{}}] {} of {} {}, {}:{:02} left\033[K",
                    std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth, progress.done,
                    progress.total, progress.unit, left / 60, left % 60));
  bar_shown_ = true;
}

void Console::finish(std::string_view what) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  say(fmt::format("{}; {:.2f} s in all, peak memory {} MB", what, Seconds(Clock::now() - started_).count(),
                  usage.ru_maxrss / 1024));
}

void Console::clear_bar() {
  if (bar_shown_) std::fputs("\r\033[K", stderr);
  bar_shown_ = false;
}

}  // namespace stratawalk::cli
