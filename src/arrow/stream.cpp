#include "arrow/stream.hpp"

#include <cstring>
#include <utility>

#include "base/fail.hpp"

namespace tallyho::arrow {
namespace {

template <class Exported>
struct Owned : Exported {
  Owned() : Exported{} {}
  Owned(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

// An array, and a struct of which it is the only column.
struct Received {
  Owned<ArrowArray> array;
  ArrowArray* column = &array;
  const void* no_nulls = nullptr;
  ArrowArray table{.n_buffers = 1, .n_children = 1, .buffers = &no_nulls, .children = &column};
};

}  // namespace

Stream::Stream(ArrowInput input) : input_(std::move(input)) {
  if (input_.stream == nullptr || input_.stream->release == nullptr) {
    fail_usage(input_.name, ": its stream has been released");
  }
  Owned<ArrowSchema> schema;
  check(input_.stream->get_schema(input_.stream, &schema));
  table_ = Type::of(schema);
  is_lone_column_ = table_.kind != Type::Kind::structure;
  if (!is_lone_column_) return;
  if (table_.name.empty()) table_.name = "key";
  table_ = {.kind = Type::Kind::structure, .children = {table_}};
}

const Stream::Batch& Stream::peek() {
  while (!peeked_ && !has_ended_) {
    const auto received = std::make_shared<Received>();
    check(input_.stream->get_next(input_.stream, &received->array));
    has_ended_ = received->array.release == nullptr;
    if (has_ended_ || received->array.length == 0) continue;
    received->table.length = received->array.length;
    peeked_ = Batch(received, is_lone_column_ ? &received->table : &received->array);
    if (std::cmp_not_equal(peeked_->n_children, table_.children.size())) {
      fail(input_.name, ": a batch has ", peeked_->n_children, " columns, and the schema ",
           table_.children.size());
    }
  }
  return peeked_;
}

Stream::Batch Stream::next() {
  peek();
  return std::exchange(peeked_, nullptr);
}

void Stream::check(int status) const {
  if (status == 0) return;
  const char* const message = input_.stream->get_last_error(input_.stream);
  fail("cannot read ", input_.name, ": ", message != nullptr ? message : std::strerror(status));
}

}  // namespace tallyho::arrow
