#include "arrow/texts.hpp"

#include "arrow/integers.hpp"
#include "arrow/scalars.hpp"
#include "base/fail.hpp"

namespace tallyho::arrow {
namespace {

// Not kMissing: the table has the column, even if all its values are null.
constexpr std::array<char, kPadding> kNullPadding{};
constexpr std::string_view kNullText{kNullPadding.data(), 0};

[[gnu::always_inline]] inline void fill_texts(Positions slots, std::string_view* texts, const auto& text_in) {
  for (const int64_t slot : slots) *texts++ = slot == kNull ? kNullText : text_in(slot);
}

[[gnu::noinline]] std::string_view padded_copy(std::string_view text, Arena& scratch) {
  return text.empty() ? kNullText : scratch.copy(text);
}

// Some bytes of a buffer, of which only `size` are known to be there.
std::string_view padded(const char* buffer, int64_t size, Range bytes, Arena& scratch) {
  const std::string_view text(buffer + bytes.begin, static_cast<size_t>(bytes.end - bytes.begin));
  if (bytes.end + int64_t{kPadding} <= size) [[likely]] {
    return text;
  }
  return padded_copy(text, scratch);
}

int64_t slots_of(const Array& array) { return array.data->offset + array.data->length; }

template <class Offset>
void read_strings(const Array& array, Positions slots, std::string_view* texts, Arena& scratch) {
  const char* const offsets = array.buffer(1);
  const auto offset = [offsets](int64_t slot) {
    return load<Offset>(offsets + slot * int64_t{sizeof(Offset)});
  };
  const int64_t size = array.data->length == 0 ? 0 : offset(slots_of(array));
  fill_texts(slots, texts, [&scratch, offset, size, bytes = array.buffer(2)](int64_t slot) {
    return padded(bytes, size, {offset(slot), offset(slot + 1)}, scratch);
  });
}

// A view holds a short string itself, and otherwise says where it lies. The last buffer has the others'
// sizes.
void read_string_views(const Array& array, Positions slots, std::string_view* texts, Arena& scratch) {
  struct View {
    uint32_t size;
    uint32_t prefix;
    uint32_t buffer;
    uint32_t offset;
  };
  constexpr int64_t kView = sizeof(View);
  constexpr int64_t kInline = offsetof(View, prefix);
  const char* const views = array.buffer(1);
  const int64_t padded_slots = slots_of(array) - int64_t{kPadding} / kView;
  fill_texts(slots, texts, [&, views, padded_slots](int64_t slot) -> std::string_view {
    const char* const at = views + slot * kView;
    __builtin_prefetch(at + kBatchSize * kView);  // It arrives while this batch is counted.
    if (const uint32_t size = load<uint32_t>(at); size <= kView - kInline) [[likely]] {
      const std::string_view text(at + kInline, size);
      return slot < padded_slots ? text : padded_copy(text, scratch);
    }
    const auto view = load<View>(at);
    return padded(array.buffer(2 + view.buffer), array.get<int64_t>(view.buffer, array.data->n_buffers - 1),
                  {view.offset, int64_t{view.offset} + view.size}, scratch);
  });
}

// Integers are common keys, so they get a loop without calls.
void read_integers(const Array& array, Positions slots, std::string_view* texts, Arena& scratch) {
  char* next = scratch.reserve(slots.size() * kLongestInteger);
  const bool is_signed = array.type->kind == Type::Kind::signed_integer;
  array.visit_integers([&](const auto& integer_in) {
    fill_texts(slots, texts, [&](int64_t slot) {
      const int64_t number = integer_in(slot);
      const bool negative = is_signed && number < 0;
      char* const start = next;
      *start = '-';
      next = write_integer(start + (negative ? 1 : 0), negative ? -static_cast<uint64_t>(number) : number);
      return std::string_view(start, next);
    });
  });
  scratch.commit(next);
}

void append_json_string(std::string& json, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";
  constexpr std::string_view kHex = "0123456789abcdef";
  json += '"';
  for (const char byte : text) {
    if (const size_t escape = kEscaped.find(byte); escape != std::string_view::npos) {
      json += {'\\', kEscapes[escape]};
    } else if (static_cast<uint8_t>(byte) < ' ') {
      json += concat("\\u00", kHex[byte >> 4], kHex[byte & 15]);
    } else {
      json += byte;
    }
  }
  json += '"';
}

bool is_bare_in_json(Type::Kind kind) {
  using enum Type::Kind;
  return kind == boolean || kind == signed_integer || kind == unsigned_integer || kind == floating ||
         kind == decimal;
}

void read_slots(const Array& array, Positions slots, std::string_view* texts, Arena& scratch);

void append_json(std::string& json, const Array& array, int64_t slot, Arena& scratch) {
  const auto append_child = [&](size_t index, int64_t position) {
    const Array child = array.child(index).resolve({&position, 1});
    append_json(json, child, position, scratch);
  };
  if (slot == kNull) {
    json += "null";
  } else if (array.type->is_list()) {
    json += '[';
    const auto [begin, end] = array.elements(slot);
    for (int64_t element = begin; element < end; ++element) {
      if (element != begin) json += ',';
      append_child(0, element);
    }
    json += ']';
  } else if (array.type->is_nested()) {
    json += '{';
    for (size_t member = 0; member < array.type->children.size(); ++member) {
      if (member != 0) json += ',';
      append_json_string(json, array.type->children[member].name);
      json += ':';
      append_child(member, slot);
    }
    json += '}';
  } else {
    std::string_view text;
    read_slots(array, {&slot, 1}, &text, scratch);
    is_bare_in_json(array.type->kind) ? append_text(json, text) : append_json_string(json, text);
  }
}

void read_slots(const Array& array, Positions slots, std::string_view* texts, Arena& scratch) {
  const Type& type = *array.type;
  if (type.kind == Type::Kind::string) {
    (type.width == 4 ? read_strings<int32_t> : read_strings<int64_t>)(array, slots, texts, scratch);
  } else if (type.kind == Type::Kind::string_view) {
    read_string_views(array, slots, texts, scratch);
  } else if (type.kind == Type::Kind::fixed_string) {
    fill_texts(slots, texts, [&, width = type.width](int64_t slot) {
      return padded(array.buffer(1), slots_of(array) * width, {slot * width, (slot + 1) * width}, scratch);
    });
  } else if (type.kind == Type::Kind::signed_integer || type.kind == Type::Kind::unsigned_integer) {
    read_integers(array, slots, texts, scratch);
  } else if (type.is_nested()) {
    std::string json;
    fill_texts(slots, texts, [&](int64_t slot) {
      json.clear();
      append_json(json, array, slot, scratch);
      return scratch.copy(json);
    });
  } else {
    fill_texts(slots, texts, [&, write = scalar_writer(type), longest = longest_scalar(type)](int64_t slot) {
      return scratch.commit(write(scratch.reserve(longest), array, slot));
    });
  }
}

}  // namespace

void read_texts(const Array& array, Positions positions, std::string_view* texts, Arena& scratch) {
  read_slots(array.resolve(positions), positions, texts, scratch);
}

}  // namespace tallyho::arrow
