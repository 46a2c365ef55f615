#include "formats/recognize.hpp"

#include <algorithm>

#include "formats/access.hpp"
#include "formats/fields.hpp"

namespace tallyho::formats {

void check_request(const Request& /*request*/) {}

std::unique_ptr<Layout> recognize(const Request& request, std::string_view /*name*/,
                                  std::string_view /*head*/, HeadEnd /*end*/, Budget& /*budget*/) {
  const bool numbers = std::ranges::all_of(request.fields, &FieldRef::number);
  return numbers ? fields_layout(request) : access_layout(request);
}

}  // namespace tallyho::formats
