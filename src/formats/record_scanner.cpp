#include "formats/record_scanner.hpp"

#include <cstring>

#include "base/fail.hpp"

namespace tallyho::formats {

// A parser copies only the values that hold escapes. At worst that is all of a batch, which is two long
// records.
RecordScanner::RecordScanner(const Request& request, Budget& budget)
    : request_(request),
      unescaped_(budget, {.records = request.columns() == 0 ? 0.0 : 2.0}),
      unnester_(request, budget) {
  for (size_t i = 0; i < request.fields.size(); ++i) all_fields_ |= field_bit(i);
}

void RecordScanner::start(const input::Chunk& chunk, const Layout& layout) {
  if (&layout != layout_ || chunk.input != input_) {
    parser_ = layout.parser();
    input_ = chunk.input;
    layout_ = &layout;
    // What holds the elements is a record too, though it may lack them.
    fields_seen_ = layout.element_depth != 0 ? kRecordSeen : 0;
    unnester_.use(layout);
    is_new_parser_ = true;
  }
  unnester_.drop_rest();
  parser_->start_chunk(chunk.context);
  text_ = chunk.text;
  lines_ = 0;
}

bool RecordScanner::split(ColumnBatch& batch, BatchScope& scope) {
  if (unnester_.has_more()) {
    batch.parsed.size = 0;
    return true;
  }
  if (text_.empty()) return false;
  const bool ends_in_break = text_.back() == '\n';
  lines_ += parser_->split(text_, batch.parsed);
  if (text_.empty() && !ends_in_break) --lines_;
  scope.totals.records += batch.size();

  // Until each field has been met, even the records that will be dropped are parsed in search of it.
  parsed_size_ = fields_seen_ == all_fields_ ? 0 : batch.size();
  if (parsed_size_ != 0) {
    fill_fields(batch.parsed);
    note_fields(batch.parsed);
  }
  scope.totals.fields_seen = fields_seen_;
  return true;
}

void RecordScanner::parse(ColumnBatch& batch, BatchScope& scope) {
  if (!unnester_.has_more()) {
    if (batch.size() != parsed_size_) fill_fields(batch.parsed);
    drop_unparsed(batch, scope);
    if (!unnester_.is_needed()) return;
    scope.totals.records -= batch.size();
    unnester_.take(batch);
  }
  unnester_.fill(batch);
  scope.totals.records += batch.size();
}

void RecordScanner::drop_unparsed(ColumnBatch& batch, BatchScope& scope) {
  static constexpr std::array<Verdict, kBatchSize> kAllParsed{};
  static_assert(Verdict{} == Verdict::parsed);
  const RecordBatch& parsed = batch.parsed;
  if (std::memcmp(parsed.verdicts.data(), kAllParsed.data(), parsed.size) == 0) return;
  batch.keep(scope.problems, [&](size_t row) {
    if (parsed.verdicts[row] == Verdict::ignored) --scope.totals.records;
    if (parsed.verdicts[row] == Verdict::bad) {
      ++scope.totals.skipped;
      const std::string_view record = parsed.records[row];
      scope.problems.note(record, [&] {
        return concat(quote(record), " does not parse as ", layout_->format, layout_->why_bad(record));
      });
    }
    return parsed.verdicts[row] == Verdict::parsed;
  });
}

void RecordScanner::fill_fields(RecordBatch& batch) {
  unescaped_.clear();
  request_.needs_message ? fill_messages(batch) : parser_->parse(batch, unescaped_);
}

// The parser fills only the candidates that its format has. A line that does not parse, such as a crash among
// JSON, is its own message, unless the query needs some other field of it.
void RecordScanner::fill_messages(RecordBatch& batch) {
  const std::span<Column> candidates = batch.columns.last(kMostMessageNames);
  if (std::exchange(is_new_parser_, false)) {
    for (Column& column : candidates) column.fill(kMissing);
  }
  parser_->parse(batch, unescaped_);
  if (!request_.fields.empty() || request_.reading.strict) return;
  if (std::memchr(batch.verdicts.data(), std::to_underlying(Verdict::bad), batch.size) == nullptr) return;
  for (size_t row = 0; row < batch.size; ++row) {
    if (batch.verdicts[row] != Verdict::bad) continue;
    batch.verdicts[row] = Verdict::parsed;
    for (Column& column : candidates) column[row] = kMissing;
  }
}

void RecordScanner::note_fields(const RecordBatch& batch) {
  for (size_t row = 0; row < batch.size && fields_seen_ != all_fields_; ++row) {
    if (batch.verdicts[row] != Verdict::parsed) continue;
    fields_seen_ |= kRecordSeen;
    if (unnester_.is_needed()) {
      fields_seen_ |= unnester_.fields_in(batch, row);
      continue;
    }
    for (size_t i = 0; i < request_.fields.size(); ++i) {
      fields_seen_ |= is_missing(batch.columns[i][row]) ? 0 : field_bit(i);
    }
  }
}

}  // namespace tallyho::formats
