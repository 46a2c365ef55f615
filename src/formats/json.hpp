// JSON Lines.
//
// A record is a line that holds one object or array, by the whole grammar of RFC 8259 and at any depth. What
// real logs need is allowed too: any bytes and escapes in strings, control characters as white space, leading
// zeros, NaN and Infinity. A line of white space is ignored. Any other is bad, whatever the fields asked for.
//
// A name is a path such as a.b.0, and a member's name may cover several of its steps. The number N is the Nth
// member or element of the top level. Of several values for one path, the first that is not null counts.
#pragma once

#include <memory>
#include <string_view>

#include "formats/json_shapes.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// Tells whether padded lines are records. It is quicker for those that are like the ones before.
class JsonLineTest {
 public:
  bool operator()(std::string_view line);

 private:
  JsonPaths no_paths_;
  JsonFinder finder_{no_paths_};
};

// The layout's `names` are the paths met in the padded `head`, in order.
std::unique_ptr<Layout> json_layout(const Request& request, std::string_view head);

}  // namespace tallyho::formats
