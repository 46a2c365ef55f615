#include <algorithm>
#include <vector>

#include "base/simd.hpp"
#include "formats/decorator.hpp"
#include "formats/json/json.hpp"
#include "formats/wrappers/docker.hpp"
#include "text/json_string.hpp"
#define HWY_TARGET_INCLUDE "formats/wrappers/docker_layout.cpp"
#include <hwy/foreach_target.h>

#include "formats/json/string-inl.hpp"

#ifndef TALLYHO_FORMATS_DOCKER_LAYOUT_SCALAR
#define TALLYHO_FORMATS_DOCKER_LAYOUT_SCALAR
namespace tallyho::formats {
namespace {

enum class DockerPart : uint8_t { payload, stream, time };

}  // namespace
}  // namespace tallyho::formats
#endif

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

template <size_t kSize>
HWY_INLINE bool has_text_at(const char* at, const char (&text)[kSize]) {
  return std::memcmp(at, text, kSize - 1) == 0;
}

// Returns false at the first line of another shape.
bool parse_docker_lines(RecordBatch& batch, std::span<const DockerPart> parts, Arena& scratch) {
  for (size_t row = 0, rows = batch.size; row < rows; ++row) {
    const std::string_view line = batch.records[row];
    const char* const end = end_of(line);
    if (!has_text_at(line.data(), R"({"log":")")) return false;
    const char* const log = line.data() + sizeof R"({"log":)";
    bool has_escapes = false;
    const char* const log_end = std::min(pass_string(log - 1, end, has_escapes), end) - 1;
    const char* const stream = log_end + sizeof R"(","stream":)";
    const char* const time = stream + sizeof R"(stdout","time":)";
    if (end - time < 2 || !has_text_at(log_end, R"(","stream":"std)") || !has_text_at(end - 2, R"("})") ||
        !(has_text_at(stream + 3, R"(out","time":")") || has_text_at(stream + 3, R"(err","time":")")) ||
        find_byte<1, HalfWindow>(time, end, '"', '\\') != end - 2) {
      return false;
    }

    std::string_view payload(log, log_end);
    if (has_escapes && find_byte<2>(log, log_end, '\\') == log_end - 2 && log_end[-1] == 'n') {
      payload.remove_suffix(2);
    } else if (has_escapes) {
      payload = scratch.commit(text::unescape_json(scratch.reserve(payload.size()), payload));
    }
    batch.verdicts[row] = Verdict::parsed;
    for (size_t i = 0; i < parts.size(); ++i) {
      switch (parts[i]) {
        case DockerPart::payload: batch.columns[i][row] = payload; break;
        case DockerPart::stream: batch.columns[i][row] = {stream, sizeof "stdout" - 1}; break;
        case DockerPart::time: batch.columns[i][row] = {time, end - 2}; break;
      }
    }
  }
  return true;
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

class DockerParser final : public DecoratedParser {
 public:
  DockerParser(std::unique_ptr<Parser> json, std::span<const DockerPart> parts)
      : DecoratedParser(std::move(json)), parts_(parts) {}

  void parse(RecordBatch& batch, Arena& scratch) override {
    if (!TALLYHO_DISPATCH(parse_docker_lines)(batch, parts_, scratch)) DecoratedParser::parse(batch, scratch);
  }

 private:
  std::span<const DockerPart> parts_;
};

class DockerLayout final : public DecoratedLayout {
 public:
  DockerLayout(std::unique_ptr<Layout> json, std::vector<DockerPart> parts)
      : DecoratedLayout(std::move(json)), parts_(std::move(parts)) {}

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<DockerParser>(DecoratedLayout::parser(), parts_);
  }

 private:
  std::vector<DockerPart> parts_;  // One for each field.
};

}  // namespace

std::unique_ptr<Layout> docker_layout(const Request& request, const Head& head) {
  Request members = request;
  std::vector<DockerPart> parts;
  for (FieldRef& field : members.fields) {
    if (field.is_time() || field.name == "time") parts.push_back(DockerPart::time);
    if (field.name == "stream") parts.push_back(DockerPart::stream);
    if (field.name != kDockerPayload) continue;
    parts.push_back(DockerPart::payload);
    field.name = "log";
  }
  std::unique_ptr<Layout> json = json_layout(type_of(Format::json), members, head);
  if (parts.size() != request.fields.size()) return json;
  return std::make_unique<DockerLayout>(std::move(json), std::move(parts));
}

}  // namespace tallyho::formats
#endif
