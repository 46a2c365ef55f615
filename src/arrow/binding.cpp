#include "arrow/binding.hpp"

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "formats/name_match.hpp"
#include "formats/suggest.hpp"

namespace tallyho::arrow {
namespace {

bool key_is_record(const select::Projection& projection) {
  return std::ranges::contains(projection.keys, ColumnRef{}) ||
         std::ranges::contains(projection.each_columns, ColumnRef{});
}

bool reads_records(const select::Projection& projection) {
  return projection.filters_lines() || key_is_record(projection);
}

std::optional<Path> find_any(const Type& table, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    if (std::optional<Path> path = find_path(table, name)) return path;
  }
  return std::nullopt;
}

Path find_time(const Type& table) {
  if (std::optional<Path> path = find_any(table, formats::kTimeNames)) return *path;
  Path times;
  for (size_t column = 0; column < table.children.size(); ++column) {
    const Type::Kind kind = table.children[column].decoded().kind;
    if (kind == Type::Kind::timestamp || kind == Type::Kind::date) times.push_back({.index = column});
  }
  if (times.size() != 1) {
    fail(times.empty() ? "no column holds" : "several columns hold", " times; name one with --time");
  }
  return times;
}

Path find_field(const Type& table, const formats::FieldRef& field) {
  if (field.is_time()) return find_time(table);
  if (field.number > table.children.size()) {
    const bool is_a_name = find_path(table, concat(field.number)).has_value();
    fail("there is no column ", field.number, ", of ", table.children.size(),
         is_a_name ? concat("; for the column of that name, write '\"", field.number, "\"'") : "");
  }
  if (field.number != 0) return {{.index = field.number - 1}};
  if (std::optional<Path> path = find_path(table, field.name)) return *path;
  fail("no column is named ", quote(field.name), formats::suggestion(field.name, list_paths(table)));
}

void check_supported(const Type& type, std::string_view column) {
  if (type.kind == Type::Kind::unsupported) {
    fail("the column ", quote(column), " has the Arrow type ", quote(type.format),
         ", which cannot be read; cast it to a string");
  }
  for (const Type& child : type.children) check_supported(child, column);
}

void check_splittable(const Type& type, const std::string& name) {
  if (!type.is_nested()) return;
  const std::string part = type.is_list() ? "[]" : type.children.empty() ? "" : '.' + type.children[0].name;
  fail(quote(name), " is not text, so it cannot be split; name a part of it, such as ", quote(name + part));
}

// Takes the lists off the front of a path. Those of all fields must lie within each other.
Binding::Field bind(size_t column, Path path, std::vector<Path>& lists) {
  for (size_t level = 0;; ++level) {
    const auto each = std::ranges::find(path, PathStep::Kind::each, &PathStep::kind);
    if (each == path.end()) return {column, level, std::move(path)};
    const Path list(path.begin(), each);
    if (level == lists.size()) lists.push_back(list);
    if (lists[level] != list) fail("[] stands for two different lists, whose elements do not pair up");
    path.erase(path.begin(), each + 1);
  }
}

}  // namespace

Binding::Binding(const select::Projection& projection, const Type& table)
    : reads_lines(reads_records(projection)) {
  const auto add = [&](size_t column, const Path& path) {
    check_supported(type_at(table, path), table.children[path[0].index].name);
    fields.push_back(bind(column, path, lists));
  };
  const formats::Request& request = projection.request;
  for (size_t column = 0; column < request.fields.size(); ++column) {
    const Path path = find_field(table, request.fields[column]);
    if (projection.splitter && projection.keys.back() == ColumnRef{ColumnRef::Kind::field, column}) {
      check_splittable(type_at(table, path), projection.key_names.back());
    }
    add(column, path);
  }
  if (request.needs_message) {
    const std::optional<Path> message =
        table.children.size() == 1 ? Path(1) : find_any(table, formats::kMessageNames);
    if (message) add(request.fields.size(), *message);
    reads_lines |= !message;
  }
  if (reads_lines) {
    for (const Type& column : table.children) check_supported(column, column.name);
  }
}

Query with_columns_as_key(Query query, const Type& table) {
  if (!query.keys.empty() || !key_is_record(select::Projection(query))) return query;
  for (const Type& column : table.children) {
    const bool is_unique =
        !column.name.empty() && std::ranges::count(table.children, column.name, &Type::name) == 1;
    query.keys.push_back(is_unique ? concat('"', column.name, '"') : concat(query.keys.size() + 1));
  }
  return query;
}

}  // namespace tallyho::arrow

// Where that depends on more than the names, or a name is wrong and needs a suggestion, it is all of them.
std::vector<size_t> tallyho::columns_in_use(const Query& query, std::span<const std::string> names) {
  const select::Projection projection(query);
  std::vector<bool> used(names.size());
  const auto use = [&](std::string_view path) {
    bool found = false;
    for (const size_t end : arrow::name_ends(path)) {
      for (size_t column = 0; column < names.size(); ++column) {
        if (formats::same_name(names[column], path.substr(0, end))) used[column] = found = true;
      }
    }
    return found;
  };
  const auto use_any = [&](std::span<const std::string_view> paths) {
    return std::ranges::any_of(paths, use);
  };
  const auto use_field = [&](const formats::FieldRef& field) {
    return field.is_time() ? use_any(formats::kTimeNames) : field.number == 0 && use(field.name);
  };
  const bool are_enough = !arrow::reads_records(projection) &&
                          std::ranges::all_of(projection.request.fields, use_field) &&
                          (!projection.request.needs_message || use_any(formats::kMessageNames)) &&
                          std::ranges::contains(used, true);
  std::vector<size_t> columns;
  for (size_t column = 0; column < names.size(); ++column) {
    if (used[column] || !are_enough) columns.push_back(column);
  }
  return columns;
}
