#include "kernels/common/parallel.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <latch>
#include <thread>

namespace stratawalk {
namespace {

/// Ends only if `threads` workers are in the loop at once, each under its own number.
void meet(int threads) {
  std::latch all(threads);
  std::vector<int> calls(threads);
  parallel_jobs(threads, threads, [&](std::size_t, int worker) {
    ++calls[worker];
    all.arrive_and_wait();
  });
  EXPECT_THAT(calls, testing::Each(1));
}

TEST(Parallel, RunsEachIndexOnceAndPassesOnAFailure) {
  std::vector<int> calls(7);
  for (int loop = 0; loop < 5000; ++loop)
    parallel_for(4, calls.size(), 2, [&](std::size_t index, int) { ++calls[index]; });
  EXPECT_THAT(calls, testing::Each(5000));
  EXPECT_THROW(parallel_for(4, 9, 1, [](std::size_t, int) { throw std::bad_alloc(); }), std::bad_alloc);
}

TEST(Parallel, AJobsLoopsHaveThreadsOfTheirOwnAndALoopsDoNot) {
  parallel_jobs(2, 2, [](std::size_t, int) { meet(3); });
  parallel_for(2, 2, 1, [](std::size_t, int) {
    const std::thread::id own = std::this_thread::get_id();
    parallel_for(3, 1000, 1, [&](std::size_t, int) { EXPECT_EQ(std::this_thread::get_id(), own); });
  });
}

TEST(Parallel, IdleThreadsSleep) {
  meet(8);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 10);
}

TEST(Parallel, TheChildOfAForkHasThreadsToo) {
  meet(3);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    meet(3);
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace stratawalk
