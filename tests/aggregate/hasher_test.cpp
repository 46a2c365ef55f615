#include "aggregate/hasher.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string>

namespace tallyho::testing {
namespace {

TEST(Hasher, EveryByteOfAKeyCountsAndNoneBehindIt) {
  const aggregate::Hasher hasher = aggregate::Hasher::random();
  std::set<uint64_t> hashes;
  size_t keys = 0;
  for (size_t size = 1; size <= 260; ++size) {
    std::string padded(size + kPadding, 'a');
    const std::string_view key(padded.data(), size);
    const uint64_t plain = hasher(key);
    for (size_t place = 0; place < padded.size(); ++place) {
      padded[place] = 'b';
      if (place < size) {
        hashes.insert(hasher(key));
        ++keys;
      } else {
        ASSERT_EQ(hasher(key), plain) << size << " bytes, changed at " << place;
      }
      padded[place] = 'a';
    }
  }
  EXPECT_EQ(hashes.size(), keys);
}

}  // namespace
}  // namespace tallyho::testing
