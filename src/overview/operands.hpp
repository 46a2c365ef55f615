// How a command names its inputs. Each word has a space before it.
#pragma once

#include <string>

#include "input/sources.hpp"
#include "overview/sections.hpp"

namespace tallyho::overviews {

// As the user gave them.
std::string operands_for(const InputList& inputs);
// The files of one section among several.
std::string operands_for(const Section& section, const input::Sources& sources);

}  // namespace tallyho::overviews
