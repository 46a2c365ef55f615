#pragma once

#include <cstdint>
#include <memory>

#include "batch/column_batch.hpp"
#include "formats/layout.hpp"
#include "formats/unnester.hpp"
#include "memory/arena.hpp"

namespace tallyho::formats {

// Turns chunks into batches of records and their fields. Each thread has its own.
class RecordScanner {
 public:
  RecordScanner(const Request& request, Budget& budget);

  // The layout is that of the chunk's input. It need not outlive the input's last chunk.
  void start(const input::Chunk& chunk, const Layout& layout);

  // Takes the next records of the chunk, without their fields. Returns false at its end. Records may be
  // dropped before parse(), which spares parsing them.
  bool split(ColumnBatch& batch, BatchScope& scope);

  // Fills the fields, and drops the records that do not parse. Where the fields go through an array, each
  // element becomes a record; those that do not fit come in later batches, which are empty after split().
  void parse(ColumnBatch& batch, BatchScope& scope);

  // The line breaks of the chunk so far.
  uint64_t lines() const { return lines_; }

 private:
  void drop_unparsed(ColumnBatch& batch, BatchScope& scope);
  void fill_fields(RecordBatch& batch);
  void fill_messages(RecordBatch& batch);
  void note_fields(const RecordBatch& batch);

  const Request& request_;
  Arena unescaped_;
  Unnester unnester_;
  uint64_t all_fields_ = kRecordSeen;

  // Of the current input.
  size_t input_ = 0;
  const Layout* layout_ = nullptr;
  std::unique_ptr<Parser> parser_;
  bool is_new_parser_ = false;
  uint64_t fields_seen_ = 0;

  // Of the current chunk.
  std::string_view text_;
  uint64_t lines_ = 0;
  size_t parsed_size_ = 0;  // Of the current batch, if split() has parsed it.
};

}  // namespace tallyho::formats
