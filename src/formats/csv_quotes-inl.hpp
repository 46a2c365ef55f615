// Compiled once for each instruction set.
#if defined(TALLYHO_FORMATS_CSV_QUOTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_FORMATS_CSV_QUOTES_INL
#undef TALLYHO_FORMATS_CSV_QUOTES_INL
#else
#define TALLYHO_FORMATS_CSV_QUOTES_INL
#endif

#include <utility>

#include "formats/csv_rows.hpp"
#include "formats/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// Tells what lies within quotes, in successive windows.
class QuoteScanner {
 public:
  struct Masks {
    uint64_t separators;
    uint64_t breaks;
    uint64_t quotes;  // Those that open or close.
    uint64_t quoted;  // From each opening quote to just before its closing one.
  };

  explicit QuoteScanner(char separator, QuoteState state = {}) : separator_(separator), state_(state) {}

  // The state that it keeps is the one after `size` bytes.
  HWY_INLINE Masks scan(const char* at, size_t size = Window::kSize) {
    const Window window(at);
    Masks masks{window.equal(separator_), window.equal('\n'), window.equal('"'), 0};
    for (;;) {
      masks.quoted = prefix_parity(masks.quotes) ^ -state_.quoted;
      const uint64_t before_opening = masks.separators | masks.breaks | masks.quotes;
      const uint64_t strays = masks.quotes & masks.quoted & ~(before_opening << 1 | state_.may_open);
      if (HWY_LIKELY(strays == 0)) {
        state_ = {masks.quoted >> (size - 1) & 1, before_opening >> (size - 1) & 1};
        return masks;
      }
      // The first is text for certain, which changes the meaning of the quotes after it.
      masks.quotes ^= strays & -strays;
    }
  }

  // The separators of cells, for find_marked().
  HWY_INLINE uint64_t operator()(const char* at) {
    const Masks masks = scan(at);
    return masks.separators & ~masks.quoted;
  }

  // The bytes that follow a closing quote and do not end its cell. To be asked of every window or of none.
  HWY_INLINE uint64_t after_closing(const Masks& masks) {
    const uint64_t closing = masks.quotes & ~masks.quoted;
    const uint64_t after = closing << 1 | std::exchange(closed_, closing >> 63);
    return after & ~(masks.separators | masks.breaks | masks.quotes);
  }

  QuoteState state() const { return state_; }

 private:
  char separator_;
  QuoteState state_;
  uint64_t closed_ = 0;
};

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
