// Tables from Arrow's C stream interface, which needs no Arrow library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tallyho/run.hpp"
#include "tallyho/saved.hpp"

// The interface's own structs and guards, so that Arrow's headers may come before or after this one.
extern "C" {
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};
#endif
}

namespace tallyho {

// A stream of structs is a table, and any other is one column. It is read to its end, on the thread that
// started the run, and stays the caller's to release. Its batches may be released on any thread.
struct ArrowInput {
  ArrowArrayStream* stream = nullptr;
  bool baseline = false;
  std::string name = "the table";  // In messages, and as @file.
};

// As run() and save(), for tables and any files beside them.
TALLYHO_API Summary run(const Query& query, std::span<const ArrowInput> tables, const InputList& files,
                        RowSink& sink, const Options& options = {});
TALLYHO_API Summary save(const Query& query, std::span<const ArrowInput> tables, const InputList& files,
                         const Destination& destination, const Options& options = {});

// The places, in ascending order, of the columns that a table must keep to give the query the same answer.
TALLYHO_API std::vector<size_t> columns_in_use(const Query& query, std::span<const std::string> names);

}  // namespace tallyho
