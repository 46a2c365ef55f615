#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "tallyho/error.hpp"

namespace tallyho::testing {

// Expects `action` to throw an Error of this kind, whose message holds `part`.
void expect_error(Error::Kind kind, std::string_view part, const auto& action) {
  try {
    action();
    ADD_FAILURE() << "no error that says: " << part;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
    EXPECT_NE(std::string_view(error.what()).find(part), std::string_view::npos) << error.what();
  }
}

}  // namespace tallyho::testing
