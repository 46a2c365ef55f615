// From a folder to the files below it.
#pragma once

#include <functional>
#include <string_view>

#include "memory/budget.hpp"
#include "tallyho/inputs.hpp"

namespace tallyho::input {

// Whether a part of a path below a folder or in an archive starts with a dot, or is macOS's folder of
// metadata.
bool is_hidden(std::string_view path);

// Hands `visit` each file below `folder` that is not hidden, as an optional input, in the order of the names.
// Links count only if they lead to files that it does not find otherwise. It sorts in a sixteenth of the
// budget, and lists a folder several times if that is too little. Fails if a folder cannot be read.
void walk_folder(const Input& folder, const Budget& budget, const std::function<void(const Input&)>& visit);

}  // namespace tallyho::input
