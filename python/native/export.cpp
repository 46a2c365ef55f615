// A result as an Arrow stream. Counts are int64, measures decimal128, and keys large strings, or large binary
// where one is not UTF-8.
#include <algorithm>
#include <cerrno>
#include <utility>

#include "rows.hpp"
#include "tallyho/arrow.hpp"

namespace tallyho::python {
namespace {

struct ExportedColumn {
  std::string name;
  std::string format;
  int64_t nulls = 0;
  std::vector<uint8_t> validity;
  std::vector<int64_t> counts;
  std::vector<__int128_t> decimals;
  std::vector<const void*> buffers;
};

// What the stream's schemas and its batch point into.
struct Export {
  std::shared_ptr<const Rows> rows;
  std::vector<ExportedColumn> columns;
};

bool is_utf8(const TextColumn& texts) {
  const auto splits_character = [&](int64_t offset) { return (texts.bytes[offset] & 0xC0) == 0x80; };
  const nb::object text =
      nb::steal(PyUnicode_DecodeUTF8(texts.bytes.data(), std::ssize(texts.bytes), nullptr));
  PyErr_Clear();
  return text.is_valid() && std::ranges::none_of(texts.offsets, splits_character);
}

size_t places_of(std::string_view number) {
  return number.contains('.') ? number.size() - number.find('.') - 1 : 0;
}

__int128_t scaled(std::string_view number, size_t places) {
  __int128_t value = 0;
  for (const char digit : number) value = digit >= '0' ? value * 10 + (digit - '0') : value;
  for (size_t place = places_of(number); place < places; ++place) value *= 10;
  return number.starts_with('-') ? -value : value;
}

// Where a measure had no values.
void mark_nulls(const TextColumn& texts, size_t rows, ExportedColumn& column) {
  column.validity.resize(rows / 8 + 1);
  for (size_t row = 0; row < rows; ++row) {
    column.nulls += texts[row].empty() ? 1 : 0;
    column.validity[row / 8] |= (texts[row].empty() ? 0 : 1) << row % 8;
  }
}

void export_numbers(const Rows& rows, size_t index, ExportedColumn& column) {
  const TextColumn& texts = rows.columns[index];
  size_t places = 0;
  for (size_t row = 0; row < rows.size(); ++row) places = std::max(places, places_of(texts[row]));
  const auto fill = [&](auto& values, std::string format) {
    values.resize(rows.size() + 1);  // A buffer is never null.
    for (size_t row = 0; row < rows.size(); ++row) values[row] = scaled(texts[row], places);
    column.format = std::move(format);
    column.buffers = {column.validity.data(), values.data()};
  };
  rows.holds_counts(index) ? fill(column.counts, "l")
                           : fill(column.decimals, "d:38," + std::to_string(places));
}

// The private data of a schema or an array. Each has its own, since a consumer may move a child out.
template <class Node>
struct Owner {
  static Node adopt(Node node, const std::shared_ptr<Export>& data, std::vector<Node> children = {}) {
    auto owner = std::make_unique<Owner>(data, std::move(children));
    for (Node& child : owner->children) owner->pointers.push_back(&child);
    node.n_children = std::ssize(owner->children);
    node.children = owner->pointers.data();
    node.private_data = owner.release();
    node.release = release;
    return node;
  }

  static void release(Node* node) {
    const std::unique_ptr<Owner> owner(static_cast<Owner*>(node->private_data));
    for (Node& child : owner->children) {
      if (child.release != nullptr) child.release(&child);
    }
    node->release = nullptr;
  }

  std::shared_ptr<Export> data;
  std::vector<Node> children;
  std::vector<Node*> pointers;
};

struct StreamState {
  static StreamState& of(ArrowArrayStream* stream) {
    return *static_cast<StreamState*>(stream->private_data);
  }

  std::shared_ptr<Export> data;
  bool has_ended = false;
};

int get_schema(ArrowArrayStream* stream, ArrowSchema* out) try {
  const std::shared_ptr<Export>& data = StreamState::of(stream).data;
  std::vector<ArrowSchema> children;
  for (const ExportedColumn& column : data->columns) {
    children.push_back(Owner<ArrowSchema>::adopt(
        {.format = column.format.c_str(), .name = column.name.c_str(), .flags = ARROW_FLAG_NULLABLE}, data));
  }
  *out = Owner<ArrowSchema>::adopt({.format = "+s", .name = ""}, data, std::move(children));
  return 0;
} catch (const std::bad_alloc&) {
  return ENOMEM;
}

int get_next(ArrowArrayStream* stream, ArrowArray* out) try {
  static const void* no_nulls = nullptr;
  auto& [data, has_ended] = StreamState::of(stream);
  *out = {};
  if (std::exchange(has_ended, true)) return 0;
  const auto length = static_cast<int64_t>(data->rows->size());
  std::vector<ArrowArray> children;
  for (ExportedColumn& column : data->columns) {
    children.push_back(Owner<ArrowArray>::adopt({.length = length,
                                                 .null_count = column.nulls,
                                                 .n_buffers = std::ssize(column.buffers),
                                                 .buffers = column.buffers.data()},
                                                data));
  }
  *out = Owner<ArrowArray>::adopt({.length = length, .n_buffers = 1, .buffers = &no_nulls}, data,
                                  std::move(children));
  return 0;
} catch (const std::bad_alloc&) {
  return ENOMEM;
}

void release_stream(ArrowArrayStream* stream) {
  delete &StreamState::of(stream);
  stream->release = nullptr;
}

void delete_stream(void* pointer) noexcept {
  const std::unique_ptr<ArrowArrayStream> stream(static_cast<ArrowArrayStream*>(pointer));
  if (stream->release != nullptr) stream->release(stream.get());
}

}  // namespace

nb::capsule export_stream(std::shared_ptr<const Rows> rows, const std::vector<std::string>& names) {
  const auto data = std::make_shared<Export>(std::move(rows));
  data->columns.resize(data->rows->columns.size());
  for (size_t index = 0; index < data->columns.size(); ++index) {
    ExportedColumn& column = data->columns[index];
    column.name = names.at(index);
    const TextColumn& texts = data->rows->columns[index];
    if (!data->rows->is_key(index)) mark_nulls(texts, data->rows->size(), column);
    if (data->rows->holds_text(index)) {
      column.format = is_utf8(texts) ? "U" : "Z";
      column.buffers = {column.validity.data(), texts.offsets.data(), texts.bytes.data()};
    } else {
      export_numbers(*data->rows, index, column);
    }
  }
  const auto no_error = [](ArrowArrayStream* /*stream*/) -> const char* { return nullptr; };
  return {new ArrowArrayStream{get_schema, get_next, no_error, release_stream, new StreamState{data}},
          "arrow_array_stream", delete_stream};
}

}  // namespace tallyho::python
