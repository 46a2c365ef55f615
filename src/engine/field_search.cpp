#include "engine/field_search.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/every_field.hpp"
#include "formats/name_match.hpp"
#include "formats/recognize.hpp"
#include "input/framer.hpp"
#include "input/texts.hpp"
#include "values/scanner.hpp"

namespace tallyho::engine {
namespace {

// Where each record names its own fields, this much of an input is searched. The smallest budget can hold it
// of a pipe, and the answer must not depend on the budget.
constexpr size_t kSearchedBytes = 128 * kKiB;

class FieldSearch {
 public:
  FieldSearch(const Reading& reading, Budget& budget) : reading_(reading), budget_(budget) {}

  void search(const input::Text& text) {
    if (text.stream->starts_with(input::kSavedMagic)) return;
    const std::string& name = text.origin.name;
    std::unique_ptr<formats::Layout> listed;
    input::find_framing(*text.stream, name, budget_.limit() / input::kRecordDivisor,
                        [&](std::string_view head, input::HeadEnd end) {
                          listed = list(reading_, name, {head, end});
                          return listed ? std::make_optional<input::Framing>() : std::nullopt;
                        });
    if (listed->type->takes_any_name && listed->splittable) search_further(text, listed->type->format());
  }

  // Text without a format has only words. Those count where no input has anything better.
  FoundFields result() && {
    if (!found_.fields.empty()) return std::move(found_);
    for (size_t number = 1; number <= most_words_; ++number) found_.fields.push_back(concat(number));
    return std::move(found_);
  }

 private:
  // Null if it needs more of the head.
  std::unique_ptr<formats::Layout> list(const Reading& reading, const std::string& name,
                                        const formats::Head& head) {
    auto listed = formats::recognize(formats::listing_request(reading), name, head.text, head.end);
    if (!listed || !listed->sample_of(head)) return nullptr;
    if (listed->type->listing == formats::Listing::numbers) {
      const size_t words = formats::describe(reading, name, head.text, head.end, budget_).fields.size();
      most_words_ = std::max(most_words_, words);
    }
    const size_t known = found_.fields.size();
    for (Field& field : formats::listed_fields(*listed)) {
      if (is_new(field, *listed, known)) found_.fields.push_back(std::move(field));
    }
    return listed;
  }

  // A table answers to a name in any case, so one that differs so from an earlier input's is the same.
  bool is_new(const Field& field, const formats::Layout& listed, size_t known) const {
    return std::ranges::none_of(std::span(found_.fields).first(known), [&](const Field& other) {
      return listed.type->takes_any_name ? other == field : formats::same_name(other, field);
    });
  }

  void search_further(const input::Text& text, Format format) {
    Reading reading = reading_;
    reading.format = format;
    const size_t known = found_.fields.size();
    input::Stream& stream = *text.stream;
    for (size_t searched = 0; searched < kSearchedBytes && !stream.peek(1).empty();) {
      const std::string_view bytes = stream.peek(formats::kHeadSize + 1).substr(0, formats::kHeadSize + 1);
      const formats::Head head{
          bytes, bytes.size() > formats::kHeadSize ? input::HeadEnd::more : input::HeadEnd::end};
      if (!head.lines()) break;
      if (searched != 0) list(reading, text.origin.name, head);
      searched += head.lines()->size();
      stream.skip(head.lines()->size());
    }
    if (found_.fields.size() == known || stream.peek(1).empty() || !found_.notes.empty()) return;
    found_.notes.push_back(concat(text.origin.name,
                                  ": its records differ in their fields, and any that the first ",
                                  kSearchedBytes / kKiB, "K lack are left out; -k names others"));
  }

  const Reading& reading_;
  Budget& budget_;
  FoundFields found_;
  size_t most_words_ = 0;
};

}  // namespace

FoundFields find_fields(input::Sources& sources, const Reading& reading, Budget& budget) {
  FieldSearch search(reading, budget);
  input::preview_texts(sources, reading, budget, std::bind_front(&FieldSearch::search, &search));
  return std::move(search).result();
}

}  // namespace tallyho::engine
