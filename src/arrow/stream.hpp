#pragma once

#include <memory>
#include <string>

#include "arrow/type.hpp"

namespace tallyho::arrow {

// An ArrowArrayStream as a table, even if it is one column. Its calls throw the producer's errors.
class Stream {
 public:
  // A struct array with some rows. It is released with its last owner.
  using Batch = std::shared_ptr<const ArrowArray>;

  explicit Stream(ArrowInput input);

  const ArrowInput& input() const { return input_; }
  const Type& table() const { return table_; }

  // Null at the end.
  const Batch& peek();
  Batch next();

 private:
  void check(int status) const;

  ArrowInput input_;
  Type table_;
  bool is_lone_column_ = false;
  bool has_ended_ = false;
  Batch peeked_;
};

}  // namespace tallyho::arrow
