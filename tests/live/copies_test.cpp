#include "live/copies.hpp"

#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

TEST(Copies, ARotationIsNamedAfterItsLog) {
  const std::vector<std::string> paths{"x/a.log", "y/a.log", "x/a.log.1"};
  for (const char* path :
       {"x/a.log.1", "x/a.log.1.gz", "x/a.log-20240101", "x/a.log.old", "x/a.1.log", "x/a-1.log.gz"}) {
    EXPECT_EQ(live::log_behind(path, paths), 0U) << path;
  }
  EXPECT_EQ(live::log_behind("y/a.log.1", paths), 1U);
  for (const char* path : {"x/a.log", "x/a.logs", "x/a.error.log", "x/b.log.1"}) {
    EXPECT_EQ(live::log_behind(path, paths), std::nullopt) << path;
  }
}

TEST(Copies, ASeriesDiffersOnlyInNumbers) {
  EXPECT_TRUE(live::is_same_series("old/a.log-20240101", "a.log"));
  EXPECT_FALSE(live::is_same_series("a.log.old", "a.log"));
}

TEST(Copies, AreSortedByWhatTheyAdd) {
  Scratch scratch;
  os::System& system = os::System::real();
  const live::Fingerprint read(os::File::open(system, scratch.file("a\nb\n")), 4);
  const std::string log = scratch.file("a.log", "new\n");
  const std::string longest = scratch.file("a.log.1", "a\nb\nc\nd\n");
  const std::string shorter = scratch.file("a.log.2", "a\nb\nc\n");
  const std::string unseen = scratch.file("a.log.3", "unseen\n");
  scratch.file("a.log.4", "new\n");
  scratch.file("a.log.errors", "another log\n");
  scratch.file("b.log.1", "a\nb\nc\nd\ne\n");

  const live::Copies copies = live::find_copies(
      log, {os::folder_of(log)}, read, [](const os::FileStatus& /*status*/) { return true; }, system);
  EXPECT_EQ(copies.continuation ? copies.continuation->name() : "none", longest);
  ASSERT_EQ(copies.redundant.size(), 1U);
  EXPECT_EQ(copies.redundant[0].name(), shorter);
  ASSERT_EQ(copies.unseen.size(), 1U);
  EXPECT_EQ(copies.unseen[0].name(), unseen);
}

}  // namespace
}  // namespace tallyho::testing
