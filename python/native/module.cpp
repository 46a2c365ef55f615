// tallyho._native, which python/tallyho/_native.pyi describes.
#include <exception>

#include "bridge.hpp"
#include "documents.hpp"
#include "keywords.hpp"

namespace tallyho::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const Error& error) {
  const char* const type = error.kind() == Error::Kind::usage ? "UsageError" : "Error";
  PyErr_SetObject(nb::module_::import_("tallyho._errors").attr(type).ptr(),
                  to_str(printable(error.what())).ptr());
}

nb::dict describe_keywords() {
  nb::dict keywords;
  for (const auto& [name, flag] : cli::python_keywords()) {
    keywords[name.c_str()] =
        nb::make_tuple(to_str(flag->long_form()), to_str(flag->value), to_str(flag->summary));
  }
  return keywords;
}

}  // namespace

cli::Command parse_arguments(const nb::list& arguments) {
  std::vector<std::string> texts{"tallyho"};
  for (const nb::handle argument : arguments) texts.emplace_back(view_of(nb::cast<nb::bytes>(argument)));
  std::vector<char*> pointers;
  pointers.reserve(texts.size());
  for (std::string& text : texts) pointers.push_back(text.data());

  cli::Command command = cli::parse_command(pointers);  // The GIL guards getopt's globals.
  if (command.implied_stdin) {
    const InputList given = std::exchange(command.inputs, {});
    for (size_t index = 0; index + 1 < given.size(); ++index) command.inputs.push_back(given[index]);
  }
  return command;
}

nb::str to_str(std::string_view text, const char* errors) {
  PyObject* const object = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), errors);
  if (object == nullptr) nb::raise_python_error();
  return nb::steal<nb::str>(object);
}

}  // namespace tallyho::python

NB_MODULE(_native, module) {
  namespace python = tallyho::python;
  nanobind::register_exception_translator(python::translate_error);
  module.def("version", [] { return python::to_str(tallyho::cli::version()); });
  module.def("keywords", python::describe_keywords);
  python::bind_rows(module);
  python::bind_run(module);
  python::bind_counter(module);
}
