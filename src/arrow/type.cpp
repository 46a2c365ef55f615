#include "arrow/type.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string_view>

namespace tallyho::arrow {
namespace {

using Kind = Type::Kind;

struct KnownFormat {
  std::string_view start;
  Kind kind;
  int64_t width = 0;
  int64_t scale = 0;
};

// clang-format off
constexpr auto kKnownFormats = std::to_array<KnownFormat>({
    {"n", Kind::null}, {"b", Kind::boolean},
    {"c", Kind::signed_integer, 1}, {"s", Kind::signed_integer, 2},
    {"i", Kind::signed_integer, 4}, {"l", Kind::signed_integer, 8},
    {"C", Kind::unsigned_integer, 1}, {"S", Kind::unsigned_integer, 2},
    {"I", Kind::unsigned_integer, 4}, {"L", Kind::unsigned_integer, 8},
    {"e", Kind::floating, 2}, {"f", Kind::floating, 4}, {"g", Kind::floating, 8},
    {"d:", Kind::decimal, 16}, {"_pli128", Kind::decimal, 16},  // The latter is Polars' Int128.
    {"u", Kind::string, 4}, {"U", Kind::string, 8}, {"z", Kind::string, 4}, {"Z", Kind::string, 8},
    {"vu", Kind::string_view}, {"vz", Kind::string_view}, {"w:", Kind::fixed_string},
    {"tdD", Kind::date, 4}, {"tdm", Kind::date, 8, 3},
    {"tts", Kind::time, 4, 0}, {"ttm", Kind::time, 4, 3}, {"ttu", Kind::time, 8, 6}, {"ttn", Kind::time, 8, 9},
    {"tss:", Kind::timestamp, 8, 0}, {"tsm:", Kind::timestamp, 8, 3},
    {"tsu:", Kind::timestamp, 8, 6}, {"tsn:", Kind::timestamp, 8, 9},
    {"tDs", Kind::duration, 8, 0}, {"tDm", Kind::duration, 8, 3},
    {"tDu", Kind::duration, 8, 6}, {"tDn", Kind::duration, 8, 9}, {"tin", Kind::interval, 16, 9},
    {"+s", Kind::structure}, {"+l", Kind::list, 4}, {"+L", Kind::list, 8}, {"+m", Kind::list, 4},
    {"+vl", Kind::list_view, 4}, {"+vL", Kind::list_view, 8}, {"+w:", Kind::fixed_list}, {"+r", Kind::runs},
});
// clang-format on

// Takes a number and its comma from the front of a format's parameters.
int64_t take_parameter(std::string_view& parameters, int64_t otherwise) {
  std::from_chars(parameters.begin(), parameters.end(), otherwise);
  const size_t comma = parameters.find(',');
  parameters.remove_prefix(comma == std::string_view::npos ? parameters.size() : comma + 1);
  return otherwise;
}

void read_format(Type& type) {
  const auto* const known = std::ranges::find_if(
      kKnownFormats, [&](const KnownFormat& format) { return type.format.starts_with(format.start); });
  if (known == kKnownFormats.end()) return;
  type.kind = known->kind;
  type.width = known->width;
  type.scale = known->scale;

  std::string_view parameters = std::string_view(type.format).substr(known->start.size());
  type.zoned = type.kind == Kind::timestamp && !parameters.empty();
  if (type.kind == Kind::fixed_string || type.kind == Kind::fixed_list) {
    type.width = take_parameter(parameters, 0);
  } else if (type.kind == Kind::decimal) {
    take_parameter(parameters, 0);  // The precision.
    type.scale = take_parameter(parameters, 0);
    type.width = take_parameter(parameters, 128) / 8;
    if (!std::ranges::contains(std::array<int64_t, 4>{4, 8, 16, 32}, type.width)) {
      type.kind = Kind::unsupported;
    }
  }
}

}  // namespace

Type Type::of(const ArrowSchema& schema) {
  Type type{.name = schema.name != nullptr ? schema.name : "", .format = schema.format};
  read_format(type);
  for (const ArrowSchema* child : std::span(schema.children, static_cast<size_t>(schema.n_children))) {
    type.children.push_back(of(*child));
  }
  if (schema.dictionary == nullptr) return type;
  return {.kind = Kind::dictionary, .name = type.name, .children = {type, of(*schema.dictionary)}};
}

}  // namespace tallyho::arrow
