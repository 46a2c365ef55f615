// What each form of the overview says.
#pragma once

#include <functional>
#include <string>

#include "tallyho/overview.hpp"

namespace tallyho::output {

// "a.log, b.log and 3 more"
std::string title_of(const Overview::Section& section);
// "10,000 records, read as access"
std::string subtitle_of(const Overview::Section& section);
constexpr std::string_view kNoRecords = "no records";

// "12 distinct, 3 missing, from 1 to 99"
std::string facts_of(const Overview::Part& part);

// The part as a result with one column of numbers. Where that is of bytes, they stand for the count too.
Header header_of(const Overview::Part& part);
void visit_rows(const Overview::Part& part, const std::function<void(const Row&)>& visit);

void print_terminal_overview(const Overview& overview, const Printing& printing, Write write);
void print_html_overview(const Overview& overview, Write write);

}  // namespace tallyho::output
