// Decides what matters in an input: whether it holds requests, another log, a table or plain text.
#pragma once

#include <optional>
#include <string_view>

#include "formats/head.hpp"
#include "memory/budget.hpp"
#include "overview/topic.hpp"

namespace tallyho::overviews {

// Each topic's query is `given`, with more. Nothing if it needs more of the head.
std::optional<Outline> outline_of(const Query& given, std::string_view name, const formats::Head& head,
                                  Budget& budget);

}  // namespace tallyho::overviews
