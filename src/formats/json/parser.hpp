// Checks JSON records and takes their fields.
#pragma once

#include "formats/access/url_fields.hpp"
#include "formats/json/finder.hpp"
#include "formats/json/query.hpp"

namespace tallyho::formats {

// What all parsers of a layout look for.
struct JsonRecordQuery : JsonQuery {
  JsonRecordQuery(const FormatType& type, const Request& request, size_t depth);

  bool are_elements;  // So any value is a record.
  UrlFields url_fields;
  std::vector<size_t> url_slots;  // Empty if `url_fields` is.
};

// Its records are lines.
class JsonParser : public Parser {
 public:
  explicit JsonParser(const JsonRecordQuery& query) : query_(&query), finder_(query.paths) {}

  void parse(RecordBatch& batch, Arena& scratch) final;

 private:
  // Calls `after` with each row that parses, while the finder holds its values.
  void parse_rows(RecordBatch& batch, Arena& scratch, const auto& after);
  bool find_with_whole(std::string_view record);
  std::string_view url(Arena& scratch) const;

  const JsonRecordQuery* query_;
  JsonFinder finder_;
};

}  // namespace tallyho::formats
