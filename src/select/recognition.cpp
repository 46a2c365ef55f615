#include "select/recognition.hpp"

#include "formats/recognize.hpp"
#include "select/head_kinds.hpp"
#include "select/head_times.hpp"

namespace tallyho::select {

namespace {

class WordCutter final : public input::Cutter {
 public:
  explicit WordCutter(const text::Splitter& splitter) : splitter_(splitter) {}

  size_t cut(std::string_view fresh) override {
    const size_t size = splitter_.last_cut(fresh);
    if (size != std::string_view::npos) within_line_ = fresh[size - 1] != '\n';
    return size;
  }

  input::Context context() const override { return within_line_ ? mark_ : nullptr; }

 private:
  const text::Splitter& splitter_;
  input::Context mark_ = std::make_shared<const std::string>();
  bool within_line_ = false;
};

}  // namespace

std::unique_ptr<formats::Layout> recognize(const Projection& projection, std::string_view name,
                                           const formats::Head& head, Budget& budget) {
  const bool reads_values = projection.time || needs_kinds(projection);
  const bool can_wait = reads_values && head.end == input::HeadEnd::more;
  if (can_wait && head.text.size() <= formats::kHeadSize) return nullptr;
  std::unique_ptr<formats::Layout> layout =
      projection.time ? recognize_with_time(projection, name, head, budget)
                      : formats::recognize(projection.request, name, head.text, head.end);
  if (!layout || (can_wait && !layout->sample_of(head))) return nullptr;
  learn_kinds(projection, name, head, *layout, budget);
  return layout;
}

std::unique_ptr<input::Cutter> make_cutter(const Projection& projection, const formats::Layout& layout) {
  return projection.ignores_lines() ? std::make_unique<WordCutter>(*projection.splitter) : layout.cutter();
}

}  // namespace tallyho::select
