// Splits the rows of a W3C or Zeek log into cells, by the latest header above them.
#pragma once

#include <memory>
#include <span>

#include "formats/layout.hpp"
#include "formats/w3c/dialect.hpp"

namespace tallyho::formats {

std::unique_ptr<Parser> w3c_parser(const FormatType& type, const W3cDialect& dialect,
                                   std::span<const FieldRef> fields);

}  // namespace tallyho::formats
