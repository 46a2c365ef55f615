// Cuts a W3C or Zeek log into chunks, each of which has the latest header before it as its context.
#pragma once

#include <memory>

#include "formats/w3c/dialect.hpp"
#include "input/chunk.hpp"

namespace tallyho::formats {

std::unique_ptr<input::Cutter> w3c_cutter(const W3cDialect& dialect);

}  // namespace tallyho::formats
