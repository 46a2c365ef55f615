// The part of tallyho.Counter that handles each key. Python encodes and decodes those that are not strings.
#include "tallyho/counter.hpp"

#include "rows.hpp"

namespace tallyho::python {
namespace {

// No UTF-8 has this byte.
constexpr char kOtherKeyMark = '\xFF';
constexpr size_t kKeysBetweenSignals = 1 << 16;

void add_key(Counter& counter, nb::handle key, nb::handle encode) {
  Py_ssize_t size = 0;
  if (PyUnicode_Check(key.ptr()) != 0) {
    if (const char* const text = PyUnicode_AsUTF8AndSize(key.ptr(), &size)) {
      return counter.add({text, static_cast<size_t>(size)});
    }
    PyErr_Clear();  // It has a lone surrogate.
  }
  counter.add(view_of(nb::cast<nb::bytes>(encode(key))));
}

void check_signals(size_t keys) {
  if (keys % kKeysBetweenSignals == 0 && PyErr_CheckSignals() != 0) nb::raise_python_error();
}

// A list's strings lie all over the heap, so they are fetched ahead. `encode` might change the list.
void add_list(Counter& counter, const nb::list& keys, nb::handle encode) {
  constexpr size_t kAhead = 16;
  constexpr size_t kCacheLine = 64;
  for (size_t index = 0; index < keys.size(); check_signals(++index)) {
    if (index + kAhead < keys.size()) {
      const auto* const later = reinterpret_cast<const char*>(NB_LIST_GET_ITEM(keys.ptr(), index + kAhead));
      __builtin_prefetch(later);
      __builtin_prefetch(later + kCacheLine);
    }
    add_key(counter, NB_LIST_GET_ITEM(keys.ptr(), index), encode);
  }
}

void add_all(Counter& counter, nb::handle keys, nb::handle encode) {
  if (PyList_CheckExact(keys.ptr())) return add_list(counter, nb::borrow<nb::list>(keys), encode);
  for (size_t count = 0; const nb::handle key : keys) {
    add_key(counter, key, encode);
    check_signals(++count);
  }
}

nb::list most_common(Counter& counter, uint64_t n, nb::handle decode) {
  Rows rows;
  {
    const nb::gil_scoped_release released;
    counter.rank(rows, {.top = n});
  }
  nb::list pairs;
  for (size_t row = 0; row < rows.size(); ++row) {
    const std::string_view key = rows.columns.back()[row];
    pairs.append(nb::make_tuple(key.starts_with(kOtherKeyMark) ? decode(nb::bytes(key.data(), key.size()))
                                                               : to_str(key, "surrogatepass"),
                                rows.counts[row]));
  }
  return pairs;
}

}  // namespace

void bind_counter(nb::module_& module) {
  nb::class_<Counter>(module, "Counter")
      .def("__init__",
           [](Counter* counter, const nb::list& arguments) {
             new (counter) Counter(parse_arguments(arguments).options);
           })
      .def("add",
           [](Counter& counter, const nb::bytes& key, uint64_t count) { counter.add(view_of(key), count); })
      .def("add_all", add_all)
      .def("most_common", most_common)
      .def("count",
           [](Counter& counter, const nb::bytes& key) {
             const std::string_view bytes = view_of(key);
             const nb::gil_scoped_release released;
             return counter.count(bytes);
           })
      .def("size", &Counter::size, nb::call_guard<nb::gil_scoped_release>())
      .def("total", &Counter::total);
}

}  // namespace tallyho::python
