#include "base/fail.hpp"
#include "engine/execution_context.hpp"
#include "formats/recognize.hpp"
#include "input/framer.hpp"
#include "input/texts.hpp"
#include "tallyho/run.hpp"

namespace tallyho {
namespace {

FieldList fields_of(const input::Text& text, const Reading& reading, Budget& budget) {
  const std::string& name = text.origin.name;
  if (text.stream->starts_with(input::kSavedMagic)) {
    throw input::Unsuitable(input::Omission::not_text, name + " is a saved result, which has no fields");
  }
  FieldList list;
  input::find_framing(*text.stream, name, budget.limit() / input::kRecordDivisor,
                      [&](std::string_view head, input::HeadEnd end) {
                        list = formats::describe(reading, name, head, end, budget);
                        return list.format.empty() ? std::nullopt : std::make_optional<input::Framing>();
                      });
  list.file = name;
  return list;
}

// Stops when `receive` returns false.
std::vector<std::string> visit_fields(const Query& query, const InputList& inputs, const Options& options,
                                      const std::function<bool(FieldList)>& receive) {
  engine::ExecutionContext context(options, {});
  Budget& budget = context.budget();
  input::check_encoding(query.reading.encoding);
  input::Sources sources(inputs, budget, context.monitor());
  input::Omissions omissions(sources.empty_folders());
  const input::Decoding decoding{query.reading, 16 * kKiB, budget.available()};
  bool wants_more = true;
  const auto take = [&](const input::Text& text) {
    wants_more = receive(fields_of(text, query.reading, budget));
  };
  for (size_t index = 0; index < sources.size() && wants_more; ++index) {
    input::Texts texts(sources, index, decoding, budget);
    while (wants_more && texts.next(take, omissions)) {
    }
  }
  return omissions.take_notes();
}

}  // namespace

FieldList list_fields(const Query& query, const Input& input, const Options& options) {
  std::optional<FieldList> first;
  visit_fields(query, {input}, options, [&](FieldList list) {
    first = std::move(list);
    return false;
  });
  if (!first) fail(input::name_of(input), " has no file that is text");
  return std::move(*first);
}

std::vector<std::string> list_all_fields(const Query& query, const InputList& inputs,
                                         const std::function<void(const FieldList&)>& receive,
                                         const Options& options) {
  return visit_fields(query, inputs, options, [&](const FieldList& list) {
    receive(list);
    return true;
  });
}

}  // namespace tallyho
