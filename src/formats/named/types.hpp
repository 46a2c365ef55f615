// Makes each named format a row of the table of formats.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "formats/access/access.hpp"
#include "formats/named/table.hpp"

namespace tallyho::formats {

template <size_t kRow>
constexpr FormatType named_type() {
  const auto layout = [](const FormatType& type, const Request& request, const Head& /*head*/) {
    return named_layout(kNamedFormats[kRow], type, request);
  };
  const auto fits_line = [](std::string_view line) {
    static constexpr LineTemplate kShortest = kNamedFormats[kRow].line.only(0);
    return fits_named_format(kNamedFormats[kRow], kShortest, line);
  };
  return {.name = kNamedFormats[kRow].name,
          .saved_id = kNamedFormats[kRow].saved_id,
          .layout = layout,
          .reads_head = false,
          .fits_line = fits_line,
          .strictness = 25,  // Above `access`, which some of their lines fit too.
          .time_names = kAccessTimeNames};
}

// The given rows, and then those of the named formats.
template <size_t kSize>
constexpr auto with_named_types(const FormatType (&others)[kSize]) {  // NOLINT(*-avoid-c-arrays)
  std::array<FormatType, kSize + kNamedFormats.size()> types{};
  std::ranges::copy(others, types.begin());
  [&]<size_t... kRows>(std::index_sequence<kRows...>) {
    ((types[kSize + kRows] = named_type<kRows>()), ...);
  }(std::make_index_sequence<kNamedFormats.size()>());
  return types;
}

}  // namespace tallyho::formats
