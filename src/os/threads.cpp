#include "os/threads.hpp"

#include <atomic>
#include <exception>
#include <vector>

namespace tallyho::os {
namespace {

struct Team {
  const std::function<void(size_t)>& task;
  size_t count;
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr first_error;

  void work() noexcept {
    try {
      for (size_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) first_error = std::current_exception();
    }
  }
};

void* join_team(void* team) {
  static_cast<Team*>(team)->work();
  return nullptr;
}

}  // namespace

void run_in_parallel(System& system, size_t count, const std::function<void(size_t)>& task) {
  Team team{task, count};
  std::vector<pthread_t> threads;
  threads.reserve(count);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kThreadStackSize);
  for (pthread_t thread{};
       threads.size() + 1 < count && system.pthread_create(&thread, &attributes, join_team, &team) == 0;) {
    threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  team.work();
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (team.first_error) std::rethrow_exception(team.first_error);
}

}  // namespace tallyho::os
