#pragma once

#include <deque>
#include <optional>
#include <string>

#include "input/member.hpp"
#include "memory/budget.hpp"

namespace tallyho::input {

// A symbolic link in a zip archive looks like a file that holds its target, until the directory at the end
// says otherwise. So the members that could be links, a few bytes without a line break, are held back until
// then.
class ZipLinks {
 public:
  static constexpr size_t kMemory = size_t{128} << 10;

  explicit ZipLinks(Budget& budget) : budget_(budget) {}

  // Takes the member if it could be a link, and there is room.
  bool hold_back(Member& member);
  // Notes a link of the directory. Returns false if it may have been let through as a file.
  bool mark(uint32_t checksum);
  // The next of those that were held back.
  std::optional<Member> release();

 private:
  struct Held {
    Member member;  // Without a stream.
    std::string bytes;
    uint32_t checksum = 0;
    bool is_link = false;
  };

  Budget& budget_;
  std::deque<Held> held_;
  size_t memory_ = 0;
  bool has_let_through_ = false;
};

}  // namespace tallyho::input
