// What every format provides: a Layout says how one input is built, and its Parsers extract the fields.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/lines.hpp"
#include "batch/record_batch.hpp"
#include "formats/format_type.hpp"
#include "formats/head.hpp"
#include "input/chunk.hpp"
#include "memory/arena.hpp"
#include "tallyho/query.hpp"

namespace tallyho::formats {

// A field by number or by name; with neither, the format's own time field.
struct FieldRef {
  size_t number = 0;
  std::string name;
  bool takes_first = false;  // Of two columns with the name, where a later header has two. Else that fails.
  bool reads_on = false;     // It is the time, by number, and takes in the fields that the time spans.
  bool optional = false;     // An input may lack it. Then it is missing in all records.

  bool is_time() const { return number == 0 && name.empty(); }
  bool operator==(const FieldRef&) const = default;
};

// What a query needs from its inputs.
struct Request {
  Reading reading;
  std::vector<FieldRef> fields;  // Each once. Field i fills column i of a RecordBatch.
  bool needs_time = false;       // A time option is given, so the format must be recognised.
  bool needs_numbers = true;     // Some field may be read as a number.
  size_t most_names = 200;       // The limit on Layout::names in a log, since they are outside the budget.
  bool filters_lines = false;    // A pattern is matched with each record.
  // The last kMostMessageNames columns, behind those of `fields`, are for the fields that may be the message.
  bool needs_message = false;
  bool needs_records = true;   // The text of whole records is filtered or counted, and not only their fields.
  bool splits_values = false;  // Some field is split into words.

  size_t columns() const { return fields.size() + (needs_message ? kMostMessageNames : 0); }
  // Whether some field is a name or the time, rather than a number.
  bool has_names() const { return !std::ranges::all_of(fields, &FieldRef::number); }
  // Whether some field is a name.
  bool asks_by_name() const { return !std::ranges::all_of(fields, &std::string::empty, &FieldRef::name); }
};

constexpr size_t kLineStart = input::Cutter::kLineStart;

// One thread's parser of one input. Line filters run between split() and parse().
class Parser {
 public:
  virtual ~Parser() = default;

  virtual void start_chunk(const input::Context& /*context*/) {}

  // Moves records from the front of `text` to the batch, without their line ends, and returns the number of
  // lines that it moved past. Unless the text is empty it makes progress, though it may find no record.
  virtual size_t split(std::string_view& text, RecordBatch& batch) {
    return batch.size = split_lines(text, batch.records);
  }

  // Fills the verdicts and the columns. Values that differ from the input's bytes go to `scratch`.
  virtual void parse(RecordBatch& batch, Arena& scratch) = 0;
};

// Immutable, and shared by all threads.
class Layout {
 public:
  explicit Layout(const FormatType& format_type) : type(&format_type), format(format_type.name) {}
  virtual ~Layout() = default;

  virtual std::unique_ptr<Parser> parser() const = 0;
  virtual std::unique_ptr<input::Cutter> cutter() const { return std::make_unique<input::Cutter>(); }

  // What to add to the report that a padded record does not parse: nothing, or ": " and the reason.
  virtual std::string why_bad(std::string_view /*record*/) const { return {}; }

  // Whether a line belongs to the record above it, by its padded start without colour codes.
  virtual bool continues(std::string_view /*start*/) const { return false; }

  // For Listing::columns. Calls `visit` with the value of each cell of a padded record, while it returns
  // true.
  virtual void visit_cells(std::string_view /*record*/,
                           const std::function<bool(std::string_view)>& /*visit*/) const {}

  // The part of the head from which to learn of its values, as Head::lines() is.
  std::optional<std::string_view> sample_of(const Head& head) const {
    return has_lines ? head.lines() : head.text.substr(0, kHeadSize);
  }

  const FormatType* type;
  std::string format;              // As messages and --fields name it.
  size_t header_size = 0;          // The bytes before the first record.
  bool splittable = true;          // Any line can be parsed without those before it, given this layout.
  bool has_continuations = false;  // continues() may be true.
  bool names_source = false;       // The first word of a line says which program wrote it.
  bool numbers_are_words =
      type->takes_delimiter && type->listing != Listing::columns;  // As awk splits a line.
  bool has_lines = true;                                           // Its records end with lines.
  // At 1, its records are the elements of the first array that the fields go through.
  size_t element_depth = 0;
  std::string element_time;  // A path with [] that stands for the request's time, unless empty.
  ValueStyle style;
  std::vector<std::string> notes;  // For the user, without the input's name.

  // The field names known or met in the first records. All are listed for a request without fields, and for
  // others only as far as a suggestion could need them.
  std::vector<std::string> names;
  bool omits_names = false;  // Some are left out, as there are too many or they are too long.
  size_t header_names = 0;  // For Listing::names. This many of the first names are columns 1, 2, 3 and so on.
};

// A layout whose parsers are copies of one.
template <class Prototype>
class PrototypeLayout : public Layout {
 public:
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it overlooks the moves in a template.
  PrototypeLayout(const FormatType& format_type, Prototype prototype)
      : Layout(format_type), prototype_(std::move(prototype)) {}

  std::unique_ptr<Parser> parser() const override { return std::make_unique<Prototype>(prototype_); }

 private:
  Prototype prototype_;
};

}  // namespace tallyho::formats
