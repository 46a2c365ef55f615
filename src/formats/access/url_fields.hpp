// `path`, `query` and `route` for the records of JSON or logfmt that have a URL, but no field of that name.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "formats/access/names.hpp"
#include "formats/name_list.hpp"

namespace tallyho::formats {

// A record's URL is the first of these that it has, and whose value may_be_url().
inline constexpr auto kUrlNames = std::to_array<std::string_view>(
    {"url", "request_uri", "uri", "request.uri", "request.url", "req.url", "http.url", "url.original",
     "url.full", "request_url", "http.target", "httpRequest.requestUrl", "ClientRequestURI", "RequestPath",
     "path", "request_path", "url.path", "request"});

// A request line may be, and a request's id is not.
inline bool may_be_url(std::string_view text) { return text.starts_with('/') || text.contains('/'); }

// Whether a field with this name and text would be a URL.
bool is_url_field(std::string_view name, std::string_view text);

// Adds the names that follow from a URL.
void add_url_names(NameList& names);

// The URLs of some rows of a batch.
struct RowUrls {
  size_t size = 0;
  std::array<uint16_t, kBatchSize> rows;
  Column urls;

  void add(size_t row, std::string_view url) {
    rows[size] = static_cast<uint16_t>(row);
    urls[size] = url;
    size += is_missing(url) ? 0 : 1;
  }
};

// The fields of a request that could follow from a URL.
class UrlFields {
 public:
  explicit UrlFields(const Request& request);

  bool empty() const { return fields_.empty(); }

  // Whether the row lacks one of them.
  bool needs_url(const RecordBatch& batch, size_t row) const {
    bool lacks = false;
    for (const Derivation& field : fields_) lacks = lacks || is_missing(batch.columns[field.column][row]);
    return lacks;
  }

  // Fills in what the rows lack.
  void complete(RecordBatch& batch, const RowUrls& found, Arena& scratch) const;

 private:
  std::vector<Derivation> fields_;
};

}  // namespace tallyho::formats
