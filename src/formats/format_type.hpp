// The table of formats. Recognition, --format, --fields and saved results all read it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "tallyho/query.hpp"

namespace tallyho::formats {

class Layout;
struct Head;
struct Request;

// The names that logs and tables commonly give their time.
inline constexpr std::array<std::string_view, 5> kTimeNames{"time", "timestamp", "@timestamp", "ts", "t"};

// The names of a record's message, for --patterns and --like. No format has more than JSON.
inline constexpr std::array<std::string_view, 2> kMessageNames{"message", "msg"};
inline constexpr std::array<std::string_view, 4> kJsonMessageNames{"message", "msg", "MESSAGE", "Message"};
inline constexpr size_t kMostMessageNames = kJsonMessageNames.size();

// How --fields finds a format's fields.
enum class Listing : uint8_t {
  names,    // It asks the parser for each of the layout's names.
  numbers,  // It asks the parser for 1, 2, 3 and so on.
  columns,  // It reads all cells of each row with Layout::visit_cells().
};

struct FormatType {
  std::string_view name;  // As --format takes it.
  uint8_t saved_id;       // It never changes, and is never used again. It is also the value of its Format.

  // Returns null if it needs more of the head, which is never so when that is whole. Throws an Error if the
  // input cannot have the fields that are asked for.
  std::unique_ptr<Layout> (*layout)(const FormatType& type, const Request& request, const Head& head);
  bool reads_head = true;  // `layout` is not called until Head::lines() has a value.

  // For records that are not lines, so that the head may have no whole line. It is tried before all else, and
  // returns null unless the head shows such records.
  decltype(layout) document_layout = nullptr;

  // The evidence for the format, from the strongest to the weakest. A row may have none.
  std::string_view extension;                               // Of a file's name.
  bool (*has_signature)(std::string_view lines) = nullptr;  // Whether the head's padded lines prove it.
  bool (*fits_line)(std::string_view line) = nullptr;       // Whether a padded line looks like a record.
  int strictness = 0;  // A line that fits several formats counts for the one with the highest.

  std::span<const std::string_view> time_names = kTimeNames;  // The first that a record has is its time.
  bool takes_delimiter = true;                                // Whether -d has a meaning.
  Listing listing = Listing::names;
  std::span<const std::string_view> message_names = kMessageNames;  // In order of preference.
  bool takes_any_name = false;   // A record may have names that the head does not show.
  bool may_be_coloured = false;  // Colour codes are looked for, even if the head has none.

  // Whether its records are lines, which may stand in a wrapper.
  bool is_log() const { return strictness != 0; }
  Format format() const { return static_cast<Format>(saved_id); }
};

std::span<const FormatType> format_types();

// Throws a usage Error for a value that no row has.
const FormatType& type_of(Format format);

}  // namespace tallyho::formats
