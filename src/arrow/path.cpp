#include "arrow/path.hpp"

#include <algorithm>
#include <charconv>
#include <deque>

#include "base/fail.hpp"
#include "formats/name_match.hpp"

namespace tallyho::arrow {
namespace {

constexpr std::string_view kEach = "[]";

std::optional<Path> find_in_struct(const Type& type, std::string_view name);

// `rest` is what follows the name of a value of this type.
std::optional<Path> find_behind(PathStep step, const Type& encoded, std::string_view rest) {
  const Type& type = encoded.decoded();
  std::optional<Path> path;
  if (rest.empty()) {
    path.emplace();
  } else if (type.is_list() && rest.starts_with(kEach)) {
    path = find_behind({PathStep::Kind::each}, type.children[0], rest.substr(kEach.size()));
  } else if (type.is_list() && rest.starts_with('.')) {
    uint32_t index = 0;
    const auto [end, error] = std::from_chars(rest.begin() + 1, rest.end(), index);
    if (error == std::errc()) {
      path = find_behind({PathStep::Kind::element, index}, type.children[0], {end, rest.end()});
    }
  } else if (type.kind == Type::Kind::structure && rest.starts_with('.')) {
    path = find_in_struct(type, rest.substr(1));
  }
  if (path) path->insert(path->begin(), step);
  return path;
}

std::optional<Path> find_in_struct(const Type& type, std::string_view name) {
  for (const size_t end : name_ends(name)) {
    formats::ColumnFinder finder(name.substr(0, end));
    for (const Type& child : type.children) finder.offer(child.name);
    if (finder.places().empty()) continue;
    const size_t member = formats::only_place(finder.places(), name.substr(0, end), false);
    if (auto path = find_behind({.index = member}, type.children[member], name.substr(end))) return path;
  }
  return std::nullopt;
}

}  // namespace

std::vector<size_t> name_ends(std::string_view path) {
  std::vector<size_t> ends{path.size()};
  for (size_t end = path.size(); end-- > 0;) {
    if (path[end] == '.' || path.substr(end).starts_with(kEach)) ends.push_back(end);
  }
  return ends;
}

std::optional<Path> find_path(const Type& table, std::string_view name) {
  // A lone column needs no name.
  if (table.children.size() == 1 && name.starts_with(kEach)) return find_behind({}, table.children[0], name);
  return find_in_struct(table, name);
}

const Type& type_at(const Type& table, const Path& path) {
  const Type* type = &table;
  for (const auto [kind, index] : path) {
    type = &type->children[kind == PathStep::Kind::member ? index : 0].decoded();
  }
  return *type;
}

std::vector<std::string> list_paths(const Type& table) {
  std::vector<std::string> names;
  std::deque<std::pair<const Type*, std::string>> waiting;
  for (const Type& column : table.children) waiting.emplace_back(&column.decoded(), column.name);
  for (; !waiting.empty(); waiting.pop_front()) {
    const auto& [type, name] = waiting.front();
    names.push_back(name);
    for (const Type& child : type->children) {
      waiting.emplace_back(&child.decoded(),
                           type->is_list() ? concat(name, kEach) : concat(name, '.', child.name));
    }
  }
  return names;
}

Array follow(Array array, std::span<const PathStep> steps, Positions positions) {
  for (const auto [kind, index] : steps) {
    array = array.resolve(positions);
    if (kind == PathStep::Kind::member) {
      array = array.child(index);
      continue;
    }
    for (int64_t& position : positions) {
      const auto [begin, end] = array.elements(position);
      position = std::cmp_less(index, end - begin) ? begin + static_cast<int64_t>(index) : kNull;
    }
    array = array.child(0);
  }
  return array;
}

}  // namespace tallyho::arrow
