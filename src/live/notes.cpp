#include "live/notes.hpp"

#include "base/fail.hpp"

namespace tallyho::live {

void Notes::add(const select::Totals& news) {
  totals_.add(news);
  untold_.add(
      {.skipped = news.skipped, .passed_over = news.passed_over, .first_problem = news.first_problem});
}

void Notes::say(const std::string& note) const {
  if (on_note_) on_note_(note);
}

void Notes::tell_news(bool is_last) {
  while (notes_told_ < totals_.notes.size()) say(totals_.notes[notes_told_++]);
  const std::string losses = engine::losses_of(untold_);
  if (losses.empty() || (!is_last && Clock::now() < quiet_until_)) return;
  say(losses);
  untold_ = {};
  quiet_until_ = Clock::now() + std::chrono::minutes(1);
}

void Notes::tell() {
  tell_news(false);
  if (doubt_told_) return;
  try {
    task_.selection.check_fields_seen(totals_.fields_seen, totals_.names);
  } catch (const Error& doubt) {
    doubt_told_ = true;
    say(concat("so far, ", doubt.what()));
  }
}

void Notes::conclude() {
  task_.judge(totals_);
  tell_news(true);
}

}  // namespace tallyho::live
