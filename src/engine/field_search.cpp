#include "engine/field_search.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/name_match.hpp"
#include "formats/recognize.hpp"
#include "input/framer.hpp"
#include "input/texts.hpp"

namespace tallyho::engine {
namespace {

using formats::FoundFields;

class FieldSearch {
 public:
  FieldSearch(const Reading& reading, Budget& budget) : reading_(reading), budget_(budget) {}

  void search(const input::Text& text) {
    if (text.stream->starts_with(input::kSavedMagic)) return;
    const std::string& name = text.origin.name;
    std::unique_ptr<formats::Layout> listed;
    input::find_framing(*text.stream, name, budget_.limit() / input::kRecordDivisor,
                        [&](std::string_view head, input::HeadEnd end) -> std::optional<input::Framing> {
                          listed = formats::listing_layout(reading_, name, {head, end});
                          if (!listed) return std::nullopt;
                          if (listed->type->listing == formats::Listing::numbers) {
                            most_words_ =
                                std::max(most_words_,
                                         formats::describe(reading_, name, head, end, budget_).fields.size());
                          }
                          return input::Framing();
                        });
    add(formats::search_fields(*listed, reading_, name, text.stream->peek(formats::bytes_to_search(*listed))),
        *listed);
  }

  // Text without a format has only words. Those count where no input has anything better.
  FoundFields result() && {
    if (!found_.fields.empty()) return std::move(found_);
    for (size_t number = 1; number <= most_words_; ++number) found_.fields.push_back(concat(number));
    return std::move(found_);
  }

 private:
  void add(FoundFields more, const formats::Layout& listed) {
    // A table answers to a name in any case, so one that differs so from an earlier input's is the same.
    std::erase_if(more.fields, [&](const Field& field) {
      return std::ranges::any_of(found_.fields, [&](const Field& known) {
        return listed.type->takes_any_name ? known == field : formats::same_name(known, field);
      });
    });
    std::ranges::move(more.fields, std::back_inserter(found_.fields));
    if (found_.notes.empty()) found_.notes = std::move(more.notes);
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
