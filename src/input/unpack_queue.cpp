#include "input/unpack_queue.hpp"

#include <algorithm>

namespace tallyho::input {

void UnpackQueue::post(UnpackJob& job) {
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(&job);
  }
  on_work_();
}

void UnpackQueue::collect(UnpackJob& job) {
  std::unique_lock lock(mutex_);
  std::erase(waiting_, &job);
  while (std::ranges::contains(running_, &job)) waiting_.empty() ? job_done_.wait(lock) : run_oldest(lock);
}

void UnpackQueue::cancel(UnpackJob& job) {
  job.cancel();
  std::unique_lock lock(mutex_);
  std::erase(waiting_, &job);
  job_done_.wait(lock, [&] { return !std::ranges::contains(running_, &job); });
}

bool UnpackQueue::has_work() const {
  const std::lock_guard lock(mutex_);
  return !waiting_.empty();
}

void UnpackQueue::work() {
  std::unique_lock lock(mutex_);
  if (!waiting_.empty()) run_oldest(lock);
}

void UnpackQueue::run_oldest(std::unique_lock<std::mutex>& lock) {
  UnpackJob* const job = running_.emplace_back(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  job->run();
  lock.lock();
  std::erase(running_, job);
  job_done_.notify_all();
}

}  // namespace tallyho::input
