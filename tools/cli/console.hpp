#pragma once

#include <chrono>
#include <string_view>

#include "stratawalk/run.hpp"

namespace stratawalk::cli {

/// What a command tells the user on standard error.
class Console {
 public:
  explicit Console(bool quiet);
  ~Console();

  /// One line of the summary, unless quiet.
  void say(std::string_view line);
  /// One line, even when quiet.
  void warn(std::string_view line);
  /// Makes a job show its progress and its warnings here. It must end before this does.
  void watch(RunOptions& run);
  /// Says `what` was done, with the time since the start and the peak memory.
  void finish(std::string_view what);

 private:
  using Clock = std::chrono::steady_clock;
  /// A bar with the time left, on a terminal only.
  void show(const Progress& progress);
  void clear_bar();

  bool quiet_;
  bool bar_shown_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point bar_started_ = started_;
  Clock::time_point bar_drawn_ = started_;
};

}  // namespace stratawalk::cli
