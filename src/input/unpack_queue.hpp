#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "input/unpack_job.hpp"

namespace tallyho::input {

// What decompressing ahead may use. With no memory, each input is decompressed by one thread at a time.
struct UnpackPlan {
  size_t memory = 0;
  size_t most_jobs = 0;
  size_t least_job_size = 0;  // Smaller members are joined in one job.
};

// Hands jobs to threads that have nothing more urgent to do. Thread-safe.
class UnpackQueue {
 public:
  // `on_work` is called, with no lock held, whenever a job is posted.
  UnpackQueue(const UnpackPlan& plan, std::function<void()> on_work)
      : plan_(plan), on_work_(std::move(on_work)) {}

  const UnpackPlan& plan() const { return plan_; }
  // The plan is for one decompressor at a time. That can keep all threads busy, and others go on serially.
  bool try_acquire() { return plan_.memory != 0 && !is_taken_.exchange(true); }
  void release() { is_taken_ = false; }

  void post(UnpackJob& job);
  // After either of these, no thread has the job. If none had begun it, it is not run. collect() runs other
  // jobs while it waits.
  void collect(UnpackJob& job);
  void cancel(UnpackJob& job);

  bool has_work() const;
  // Runs the oldest job, if there still is one.
  void work();

 private:
  void run_oldest(std::unique_lock<std::mutex>& lock);

  UnpackPlan plan_;
  std::function<void()> on_work_;
  std::atomic<bool> is_taken_ = false;

  mutable std::mutex mutex_;  // Guards the rest.
  std::condition_variable job_done_;
  std::deque<UnpackJob*> waiting_;
  std::vector<UnpackJob*> running_;
};

}  // namespace tallyho::input
