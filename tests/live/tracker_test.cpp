// The tests change files between visits, so nothing depends on timing.
#include "live/tracker.hpp"

#include "live/read_plan.hpp"
#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

class Tracking : public ::testing::Test {
 protected:
  std::string path(std::string_view name) const { return concat(scratch_.folder(), '/', name); }
  void append(std::string_view name, std::string_view text) {
    std::ofstream(path(name), std::ios::app) << text;
  }
  void rewrite(std::string_view name, std::string_view text) { std::ofstream(path(name)) << text; }
  void copy(std::string_view from, std::string_view to) { rewrite(to, read_file(path(from))); }
  void move(std::string_view from, std::string_view to) { std::filesystem::rename(path(from), path(to)); }

  void make_folder(std::string_view name) { std::filesystem::create_directory(path(name)); }

  void follow(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) inputs_.push_back({path(name)});
    tracker_ = std::make_unique<live::FileTracker>(
        inputs_, most_names, kSmallChunks, [this](const std::string& note) { notes += note; }, budget_,
        monitor_);
  }

  // The records that are new. A file that is found in one visit may be read only in the next.
  std::string read() {
    const input::Recognizer lines = [](std::string_view /*head*/, input::HeadEnd /*end*/) {
      return input::Framing{std::make_unique<input::Cutter>()};
    };
    std::array<char, kKiB> buffer{};
    const std::span<char> piece(&buffer[kSmallChunks.headroom], kSmallChunks.chunk_size);
    std::string text;
    for (int visit = 0; visit < 3; ++visit) {
      tracker_->visit([&](live::Tail& tail) {
        while (const auto frame = tail.next(lines, piece, UINT64_MAX)) text += frame->chunk.text;
      });
    }
    return text;
  }

  // A folder is not searched at each visit.
  std::string read_until(std::string_view last) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    std::string text;
    while (!text.contains(last) && std::chrono::steady_clock::now() < deadline) text += read();
    return text;
  }

  std::string notes;
  size_t most_names = 100;

 private:
  Scratch scratch_;
  Options options_;
  Monitor monitor_{options_};
  Budget budget_{8 * kMiB};
  InputList inputs_;
  std::unique_ptr<live::FileTracker> tracker_;
};

TEST_F(Tracking, WaitsForAFileAndForTheRestOfALine) {
  follow({"log"});
  EXPECT_EQ(read(), "");
  EXPECT_EQ(notes, concat("cannot open ", path("log"), ": No such file or directory; waiting for it"));
  append("log", "one\ntw");
  EXPECT_EQ(read(), "one\n");
  append("log", "o\n");
  EXPECT_EQ(read(), "two\n");
}

TEST_F(Tracking, ReadsARenamedFileAndItsSuccessor) {
  append("log", "one\n");
  follow({"log"});
  EXPECT_EQ(read(), "one\n");
  move("log", "log.1");
  append("log", "new\n");
  append("log.1", "late\n");
  EXPECT_EQ(read(), "late\nnew\n");
  EXPECT_EQ(notes, "");
}

TEST_F(Tracking, AFileThatMovesToAnotherFollowedNameIsReadOnce) {
  append("log", "one\n");
  follow({"log", "log.1"});
  EXPECT_EQ(read(), "one\n");
  move("log", "log.1");
  append("log", "new\n");
  EXPECT_EQ(read(), "new\n");
}

TEST_F(Tracking, FindsAFileThatWasRotatedBetweenTwoVisits) {
  append("log", "one\n");
  follow({"log"});
  EXPECT_EQ(read(), "one\n");
  move("log", "log.2");
  append("log", "brief\n");
  move("log", "log.1");
  EXPECT_EQ(read(), "brief\n");
  EXPECT_EQ(notes, "");
}

TEST_F(Tracking, ReportsAFileThatWasDeletedBetweenTwoVisits) {
  append("log", "one\n");
  follow({"log"});
  EXPECT_EQ(read(), "one\n");
  move("log", "log.1");
  append("log", "lost\n");
  std::filesystem::remove(path("log"));
  EXPECT_EQ(read(), "");
  EXPECT_NE(notes.find("missed 1 file"), std::string::npos) << notes;
}

TEST_F(Tracking, StartsAgainInATruncatedFileThatHasRegrown) {
  append("log", "one\n");
  follow({"log"});
  EXPECT_EQ(read(), "one\n");
  rewrite("log", "longer than before\n");
  EXPECT_EQ(read(), "longer than before\n");
}

TEST_F(Tracking, TakesTheLastLinesOfATruncatedFileFromItsCopy) {
  append("log", "one\n");
  follow({"log"});
  EXPECT_EQ(read(), "one\n");
  append("log", "last\n");
  copy("log", "log.1");
  rewrite("log", "new\n");
  EXPECT_EQ(read(), "last\nnew\n");
}

TEST_F(Tracking, AFollowedCopyIsNotReadAgain) {
  append("log", "one\n");
  follow({"log", "log.1", "log.errors"});
  EXPECT_EQ(read(), "one\n");
  copy("log", "log.1");
  append("log.errors", "other\n");
  EXPECT_EQ(read(), "other\n");
  rewrite("log", "new\n");
  EXPECT_EQ(read(), "new\n");
}

TEST_F(Tracking, FindsNewFilesInAFolderButNotRotationsOfOldOnes) {
  follow({""});
  EXPECT_EQ(read(), "");
  make_folder("pod");
  append("pod/log", "one\n");
  append("pod/.hidden", "no\n");
  EXPECT_EQ(read_until("one\n"), "one\n");
  move("pod/log", "pod/log.1");
  append("pod/log.1", "late\n");
  append("pod/log", "two\n");
  EXPECT_EQ(read_until("two\n"), "late\ntwo\n");
  copy("pod/log", "pod/log.2");
  append("other", "three\n");
  EXPECT_EQ(read_until("three\n"), "three\n");
  rewrite("pod/log", "four\n");
  EXPECT_EQ(read(), "four\n");
  EXPECT_EQ(notes, "");
}

TEST_F(Tracking, NewFilesTakeThePlacesOfRemovedOnes) {
  most_names = 2;
  append("a", "\x89PNG\r\n\x1A\n");
  append("b", "b\n");
  follow({""});
  EXPECT_EQ(read(), "b\n");
  append("a", "more");
  append("c", "c\n");
  while (!notes.contains("c is one file too many")) ASSERT_EQ(read(), "");
  std::filesystem::remove(path("a"));
  EXPECT_EQ(read_until("c\n"), "c\n");
  EXPECT_EQ(notes.rfind("passed over"), 0U) << notes;
}

}  // namespace
}  // namespace tallyho::testing
