#include "aggregate/sieve.hpp"

#include <gtest/gtest.h>

namespace tallyho::testing {
namespace {

// Two keys can share a digest, whose count then promises more than either has.
TEST(Sieve, GivesUpIfTheRecountFallsShortOfTheDigests) {
  for (const uint64_t recounted : {4, 5}) {
    Budget budget(kMiB);
    aggregate::Sieve sieve(1, 64, aggregate::Hasher::random(), budget);
    const auto review = [&](std::string_view key, uint64_t count) { sieve.review({{&key, 1}, &count}); };
    sieve.count_digests_first("a");
    review("a digest", 5);
    EXPECT_FALSE(sieve.conclude_review());
    review("a", recounted);
    EXPECT_EQ(sieve.conclude_review(), recounted == 5);
    EXPECT_EQ(sieve.has_meshes(), recounted == 5);
  }
}

}  // namespace
}  // namespace tallyho::testing
