// The evidence for a format: an input's name, and its first records.
#pragma once

#include <optional>
#include <string_view>

#include "formats/layout.hpp"
#include "formats/recognize.hpp"

namespace tallyho::formats {

struct Head {
  std::string_view text;  // Padded.
  HeadEnd end = HeadEnd::end;

  bool whole() const { return end == HeadEnd::end; }

  // The lines that a format is judged by, which are the same however much more the text holds. Nothing if
  // they have not all been read.
  std::optional<std::string_view> lines() const;

  // Whether the lines end as old Mac programs end them, and would pass for one record. Nothing if more must
  // be read to tell.
  std::optional<bool> has_only_carriage_returns() const;
};

// The first line that is not blank, without the space around it; empty if there is none.
std::string_view first_line_of(std::string_view lines);

// Format::automatic where the evidence points to none.
Format format_by_name(std::string_view file_name);
Format format_by_content(const Request& request, const Head& head, std::string_view lines);

}  // namespace tallyho::formats
