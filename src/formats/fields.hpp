// Fields by number, and the parts that every format of one record a line is built from.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "formats/layout.hpp"

namespace tallyho::formats {

// Fills the columns that a request asks for by number: as awk splits a line, or at the request's delimiter.
class NumberedFields {
 public:
  struct Wanted {
    size_t number;
    size_t column;
  };

  explicit NumberedFields(const Request& request);

  void extract(RecordBatch& batch) const;

 private:
  std::vector<Wanted> wanted_;  // By number, so that each search goes on from the last.
  std::string delimiter_;
};

// A parser of log lines that have names. Numbers keep awk's meaning, and blank lines are ignored.
class LogParser : public Parser {
 public:
  explicit LogParser(const Request& request) : numbered_(request) {}

  void parse(RecordBatch& batch, Arena& scratch) final;

 private:
  // Fills the verdicts, with `parsed` or `bad`, and the columns that are asked for by name.
  virtual void parse_names(RecordBatch& batch, Arena& scratch) = 0;

  NumberedFields numbered_;
};

// A layout whose parsers are copies of one.
template <class Prototype>
class CopyingLayout : public Layout {
 public:
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it overlooks the moves in a template.
  CopyingLayout(std::string format_name, Prototype prototype, std::vector<std::string> field_names = {})
      : prototype_(std::move(prototype)) {
    format = std::move(format_name);
    names = std::move(field_names);
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<Prototype>(prototype_); }

 private:
  Prototype prototype_;
};

// The format in which every line is a record, and fields have only numbers. Fails if a name is asked for.
std::unique_ptr<Layout> fields_layout(const Request& request);

}  // namespace tallyho::formats
