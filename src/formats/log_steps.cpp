#include "formats/log_steps.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace tallyho::formats {
namespace {

// Only those that always have a value.
constexpr auto kNumberVariables =
    std::to_array<std::string_view>({"body_bytes_sent", "bytes_sent", "request_length", "request_time",
                                     "request_time_ms", "request_time_us", "msec"});

constexpr auto kPathVariables = std::to_array<std::string_view>({"request_uri", "uri", "document_uri"});

bool is_among(std::string_view name, const auto& names) { return std::ranges::count(names, name) != 0; }

std::pair<Shape, size_t> shape_and_size(std::string_view name) {
  if (name.empty()) return {Shape::nothing, 0};
  if (name == "status") return {Shape::status, 3};
  if (name == "time_local") return {Shape::time, sizeof "10/Oct/2000:13:55:36 -0700" - 1};
  if (name == "time_iso8601") return {Shape::time, sizeof "2000-10-10T13:55:36-07:00" - 1};
  if (name.starts_with("upstream_") || name.ends_with("forwarded_for")) return {Shape::list, 0};
  return {is_among(name, kNumberVariables) ? Shape::number : Shape::text, 0};
}

size_t count_inner_stops(const LogStep& step) {
  if (step.name == "request") return step.stop == ' ' ? 2 : 0;
  // The strftime pattern of %{...}t.
  return step.name == "time" ? static_cast<size_t>(std::ranges::count(step.written, step.stop)) : 0;
}

}  // namespace

std::vector<LogStep> plan_log_steps(const std::vector<LogVariable>& variables) {
  std::vector<LogStep> steps;
  for (const LogVariable& variable : variables) {
    LogStep step{variable.name, variable.written};
    std::tie(step.shape, step.size) = shape_and_size(variable.name);
    const bool adjoins = !steps.empty() && steps.back().after.size() == 0 && !steps.back().is_fixed();
    if (adjoins && is_among(variable.name, kPathVariables)) {
      steps.back().stop = '/';  // $host$request_uri
    } else if (adjoins) {
      // Nothing tells where one ends and the other starts, so they are one field.
      const std::string both = steps.back().written + variable.written;
      steps.pop_back();
      step = {std::string(without_leading(both, "$")), both};
    }
    step.after = Literal(variable.after);
    if (!variable.after.empty()) step.stop = variable.after[0];
    step.inner_stops = count_inner_stops(step);
    steps.push_back(std::move(step));
  }
  for (size_t i = 1; i < steps.size(); ++i) {
    steps[i - 1].next_shape = steps[i].shape;
    steps[i - 1].next_stop = steps[i].stop;
  }
  return steps;
}

}  // namespace tallyho::formats
