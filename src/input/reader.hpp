// Shares the work of reading among the threads that count.
//
// A piece of input is read, then framed into a chunk of whole records, then consumed. Only framing is in
// order. No thread has a role: each does the most urgent step that is possible, and none waits while there is
// other work. So a plain file is read and counted in one core's cache, while a compressed file or an archive
// keeps one thread unpacking without a break and the others counting, or unpacking the blocks ahead.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <vector>

#include "input/feed.hpp"

namespace tallyho::input {

class Reader {
 public:
  using Opener = std::function<Recognizer(const Origin&)>;
  using Consumer = std::function<void(const Frame&)>;

  Reader(Sources& sources, Opener opener, const ReadPlan& plan, Budget& budget);

  // The most memory that a Reader takes, with its open inputs. `converts`: some input is in another encoding.
  static size_t memory(const ReadPlan& plan, const Sources::Survey& survey, bool converts);

  // Called by any number of threads. Returns when the input is used up, or when another thread has thrown.
  void work(const Consumer& consumer);
  // What it has passed over.
  Omissions& omissions() { return omissions_; }

 private:
  struct Piece {
    char* buffer = nullptr;
    size_t size = 0;
  };

  struct OpenInput {
    std::optional<Feed> feed;
    std::unique_ptr<Texts> later;  // In an archive, the members that wait until this one is read.
    bool open = false;
    bool reading = false;  // A thread is reading its sequential feed.
    bool framing = false;
    bool all_read = false;
    bool all_framed = false;
    bool oversized = false;  // A chunk with its own storage is not yet consumed; only one fits.
    uint64_t pieces_begun = 0;
    uint64_t pieces_framed = 0;
    size_t busy = 0;  // Steps under way, and chunks not yet consumed.
    std::map<uint64_t, Piece> arrived;
  };

  struct ReadyFrame {
    Frame frame;
    char* buffer = nullptr;
    OpenInput* input = nullptr;
    bool oversized = false;
  };

  struct Action {
    enum class Kind { none, frame, read, consume, open, unpack } kind = Kind::none;
    OpenInput* input = nullptr;
  };

  // Every action is entered and left with the lock held.
  struct ThreadState {
    std::unique_lock<std::mutex> lock;
    char* warm_buffer = nullptr;  // The one that is likely in this core's cache.
  };

  Action next_action();
  void open(ThreadState& thread);
  void read(OpenInput& input, ThreadState& thread);
  void frame(OpenInput& input, ThreadState& thread);
  void consume(const Consumer& consumer, ThreadState& thread);
  void unlocked(ThreadState& thread, const auto& action);
  void retire_finished_inputs();
  void wake_one();

  Sources& sources_;
  Opener opener_;
  const ReadPlan& plan_;
  Budget& budget_;
  Block buffer_memory_;
  Omissions omissions_;
  UnpackQueue unpack_queue_;

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable work_available_;
  std::vector<char*> free_buffers_;
  std::list<OpenInput> open_inputs_;
  std::deque<std::unique_ptr<Texts>> between_members_;  // Archives whose next member can be opened.
  std::deque<ReadyFrame> ready_;
  size_t inputs_opened_ = 0;
  size_t waiting_ = 0;
  bool consuming_oversized_ = false;
  bool failed_ = false;
};

}  // namespace tallyho::input
