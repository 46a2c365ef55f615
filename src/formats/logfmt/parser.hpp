// Finds the values of some keys in logfmt lines, 64 bytes at a time.
#pragma once

#include <vector>

#include "formats/access/url_fields.hpp"
#include "formats/literal.hpp"
#include "formats/log_parser.hpp"

namespace tallyho::formats {

// A key that a parser looks for.
struct LogfmtKey {
  Literal name;
  size_t column;
  size_t rank;  // Of several keys for one column, the lowest rank that a line has is used.

  const char* sign = nullptr;  // The '=' after the key in the current line, once found.
};

class LogfmtParser : public LogParser {
 public:
  LogfmtParser(const FormatType& type, const Request& request);

 private:
  void parse_names(RecordBatch& batch, Arena& scratch) override;

  std::vector<LogfmtKey> keys_;
  UrlFields url_fields_;
};

}  // namespace tallyho::formats
