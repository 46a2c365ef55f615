#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <optional>
#include <thread>

#include "rows.hpp"
#include "tallyho/arrow.hpp"

namespace tallyho::python {
namespace {

// Lets Python's signal handlers run now and then, on the thread that called, and stops the run if one raises.
class SignalWatch {
 public:
  explicit SignalWatch(Options& options) {
    options.stop = stop_.get_token();
    options.on_progress = [this](const Progress& /*progress*/) { poll(); };
  }

  // Calls `work` without the GIL.
  Summary run(const auto& work) {
    Summary summary;
    try {
      const nb::gil_scoped_release released;
      summary = work();
    } catch (const Error&) {
      if (!raised_) throw;
    }
    if (raised_) throw std::move(*raised_);
    return summary;
  }

 private:
  static constexpr std::chrono::milliseconds kInterval{40};

  void poll() {
    if (std::this_thread::get_id() != caller_ || raised_) return;
    const auto now = std::chrono::steady_clock::now();
    if (now - latest_ < kInterval) return;
    latest_ = now;
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() == 0) return;
    raised_.emplace();
    stop_.request_stop();
  }

  const std::thread::id caller_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point latest_ = std::chrono::steady_clock::now();
  std::stop_source stop_;
  std::optional<nb::python_error> raised_;
};

// Each capsule releases its stream when Python is done with it.
std::vector<ArrowInput> arrow_inputs(const nb::list& tables) {
  std::vector<ArrowInput> inputs;
  for (const nb::handle table : tables) {
    void* const stream = PyCapsule_GetPointer(nb::object(table[0]).ptr(), "arrow_array_stream");
    if (stream == nullptr) nb::raise_python_error();
    inputs.push_back(
        {static_cast<ArrowArrayStream*>(stream), nb::cast<bool>(table[1]), nb::cast<std::string>(table[2])});
  }
  return inputs;
}

nb::tuple run_command(const nb::list& arguments, const nb::list& tables) {
  cli::Command command = parse_arguments(arguments);
  const std::vector<ArrowInput> inputs = arrow_inputs(tables);
  const auto rows = std::make_shared<Rows>();
  const Summary summary = SignalWatch(command.options).run([&] {
    return command.destination.path.empty()
               ? run(command.query, inputs, command.inputs, *rows, command.options)
               : save(command.query, inputs, command.inputs, command.destination, command.options);
  });
  nb::list notes;
  for (const std::string& note : summary.notes) notes.append(to_str(printable(note)));
  return nb::make_tuple(rows, summary.records, summary.skipped, notes);
}

}  // namespace

void bind_run(nb::module_& module) {
  module.def("run", run_command);
  module.def("columns_in_use", [](const nb::list& arguments, const std::vector<std::string>& names) {
    return columns_in_use(parse_arguments(arguments).query, names);
  });
}

}  // namespace tallyho::python
