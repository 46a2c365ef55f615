#include "formats/csv/parser.hpp"

#include <algorithm>

#include "formats/strings.hpp"
#include "input/decode.hpp"

namespace tallyho::formats {
namespace {

using input::kByteOrderMark;

class TableParser final : public Parser {
 public:
  TableParser(const RowFilter& filter, std::span<const WantedCell> wanted)
      : filter_(filter), dialect_(filter.dialect()), wanted_(wanted) {}

  // Only data reaches the line filters.
  size_t split(std::string_view& text, RecordBatch& batch) override {
    batch.size = 0;
    has_lone_name_ = false;
    bool starts_file = false;
    for (; text.starts_with(kByteOrderMark); starts_file = true) text.remove_prefix(kByteOrderMark.size());
    if (starts_file && text.empty()) return 1;
    if (needs_own_split(text.substr(0, text.find('\n')))) {
      text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
      return 1;
    }

    const std::string_view whole = text;
    split_ = split_rows(text, dialect_, split_.quoted, batch.records);
    const char* const stop = keep_data(batch, starts_file);
    if (stop == nullptr) return split_.lines;
    text = {stop, end_of(whole)};
    return count_line_breaks({whole.data(), stop});
  }

  void parse(RecordBatch& batch, Arena& scratch) override {
    batch.verdicts.fill(Verdict::parsed);
    for (size_t i = 0; split_.may_be_malformed && i < batch.size; ++i) {
      if (is_malformed_row(batch.records[i], dialect_)) batch.verdicts[i] = Verdict::bad;
    }
    for (size_t i = 0; filter_.has_lone_title() && i < batch.size; ++i) {
      if (!batch.records[i].contains(dialect_.separator)) {
        batch.verdicts[i] = Verdict::bad;
      }
    }
    for (size_t i = 0; has_lone_name_ && i < batch.size; ++i) {
      if (filter_.is_lone_name(batch.records[i])) batch.verdicts[i] = Verdict::bad;
    }
    find_cells(batch, wanted_, {dialect_.separator, split_.quoted, dialect_.spaced_quotes}, scratch);
  }

 private:
  // split_rows() does not know comments and byte order marks, and would misread the quotes after them.
  bool needs_own_split(std::string_view row) const {
    return dialect_.quoting && (filter_.comments().matches(row) || row.starts_with(kByteOrderMark)) &&
           row.contains('"');
  }

  // Moves the rows that are data to the front of the batch. Returns where splitting must start again, or
  // null.
  const char* keep_data(RecordBatch& batch, bool starts_file) {
    const std::span rows(batch.records.data(), split_.rows);
    for (size_t next = 0; next < rows.size(); ++next) {
      const size_t suspect = starts_file && next == 0 ? 0 : filter_.next_suspect(rows, next);
      if (batch.size != next) std::ranges::copy(rows.subspan(next, suspect - next), &rows[batch.size]);
      batch.size += suspect - next;
      next = suspect;
      if (next == rows.size()) break;
      if (next != 0 && needs_own_split(rows[next])) return rows[next].data();
      has_lone_name_ = has_lone_name_ || filter_.is_lone_name(rows[next]);
      if (const auto data = filter_.data_of(rows[next], starts_file && next == 0)) rows[batch.size++] = *data;
    }
    return nullptr;
  }

  const RowFilter& filter_;
  Dialect dialect_;
  std::span<const WantedCell> wanted_;
  RowSplit split_;  // What is known of the batch.
  bool has_lone_name_ = false;
};

}  // namespace

std::unique_ptr<Parser> table_parser(const RowFilter& filter, std::span<const WantedCell> wanted) {
  return std::make_unique<TableParser>(filter, wanted);
}

}  // namespace tallyho::formats
