// Files and pipes for tests to read.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <list>
#include <sstream>
#include <string>
#include <thread>

#include "base/fail.hpp"

namespace tallyho::testing {

inline std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return bytes.str();
}

// A pipe that a thread fills. Unless it is to stay open, it ends behind the bytes.
class Pipe {
 public:
  Pipe(std::string bytes, bool stays_open) : stays_open_(stays_open) {
    std::signal(SIGPIPE, SIG_IGN);
    EXPECT_EQ(pipe(ends_.data()), 0);
    writer_ = std::thread([this, all = std::move(bytes)] {
      [[maybe_unused]] const ssize_t short_if_abandoned = write(ends_[1], all.data(), all.size());
      if (!stays_open_) close(ends_[1]);
    });
  }

  ~Pipe() {
    close(ends_[0]);
    writer_.join();
    if (stays_open_) close(ends_[1]);
  }

  std::string path() const { return concat("/dev/fd/", ends_[0]); }

 private:
  bool stays_open_;
  std::array<int, 2> ends_{};
  std::thread writer_;
};

// What it makes lasts as long as it does.
class Scratch {
 public:
  Scratch() { EXPECT_NE(mkdtemp(folder_.data()), nullptr); }
  ~Scratch() { std::filesystem::remove_all(folder_); }

  const std::string& folder() const { return folder_; }
  std::string new_path() { return concat(folder_, "/file", files_++); }

  std::string file(std::string_view bytes) { return file(concat("file", files_++), bytes); }
  std::string file(std::string_view name, std::string_view bytes) {
    const std::filesystem::path path = concat(folder_, '/', name);
    create_directories(path.parent_path());
    std::ofstream(path) << bytes;
    return path;
  }

  std::string pipe(std::string bytes) { return pipes_.emplace_back(std::move(bytes), false).path(); }
  std::string idle_pipe(std::string bytes) { return pipes_.emplace_back(std::move(bytes), true).path(); }

 private:
  std::string folder_ = ::testing::TempDir() + "tallyho-test-XXXXXX";
  size_t files_ = 0;
  std::list<Pipe> pipes_;
};

}  // namespace tallyho::testing
