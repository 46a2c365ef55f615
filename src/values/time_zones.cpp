#include "values/time_zones.hpp"

#include <algorithm>
#include <array>

namespace tallyho {
namespace {

// Those of the tz database, and some that only Java still writes. Many stand for several offsets.
constexpr auto kZoneNames = std::to_array<std::string_view>(
    {"ACDT", "ACST", "ADT",  "AEDT", "AEST", "AKDT", "AKST", "ART",  "AST",  "AWST", "BRST", "BRT",  "BST",
     "CAT",  "CDT",  "CEST", "CET",  "CLST", "CLT",  "COT",  "CST",  "ChST", "EAT",  "EDT",  "EEST", "EET",
     "EST",  "GST",  "HDT",  "HKT",  "HST",  "ICT",  "IDT",  "IRST", "IST",  "JST",  "KST",  "MDT",  "MEST",
     "MET",  "MSD",  "MSK",  "MST",  "MYT",  "NDT",  "NPT",  "NST",  "NZDT", "NZST", "PDT",  "PHT",  "PKT",
     "PST",  "SAST", "SGT",  "SST",  "TRT",  "WAT",  "WEST", "WET",  "WIB",  "WIT",  "WITA"});
static_assert(std::ranges::is_sorted(kZoneNames));

bool is_utc(std::string_view word, TimePlace place) {
  if (place == TimePlace::in_line) return word == "Z" || word == "UTC" || word == "GMT";
  return equal_ignoring_case(word, "z") || equal_ignoring_case(word, "utc") ||
         equal_ignoring_case(word, "gmt");
}

bool is_zone_name(std::string_view word) {
  return word.size() >= 3 && word[0] <= 'Z' &&
         (std::ranges::binary_search(kZoneNames, word) || is_local_zone_name(word));
}

// "CET-web1" is a host, and "-0500.25" a number.
bool ends_zone(Scanner text) {
  if (text.one_of("-._") != 0 && text.done()) return true;
  return text.at_word_end();
}

// `strict` asks for one that a real zone has, in two digits or four.
std::optional<int32_t> scan_offset(Scanner& text, bool strict) {
  Scanner ahead = text;
  const char sign = ahead.one_of("+-");
  const std::string_view hours = ahead.digits(2);
  if (sign == 0 || hours.empty()) return std::nullopt;
  Scanner behind_hours = ahead;
  behind_hours.skip(":");
  const std::string_view minutes = behind_hours.digits(2);
  if (minutes.size() == 1) return std::nullopt;
  if (!minutes.empty()) ahead = behind_hours;
  const int hour = small_number(hours);
  const int minute = small_number(minutes);
  const bool in_range = strict ? hours.size() == 2 && hour <= 14 && minute % 15 == 0 : hour <= 23;
  if (!in_range || minute > 59 || !(strict ? ends_zone(ahead) : ahead.at_word_end())) return std::nullopt;
  text = ahead;
  return (sign == '-' ? -60 : 60) * (hour * 60 + minute);
}

// Go and Java add the zone's name to its offset.
void skip_name_behind_offset(Scanner& text, TimePlace place) {
  Scanner ahead = text;
  if (ahead.skip(" ")) {
    const std::string_view word = ahead.letters();
    const bool is_name =
        place == TimePlace::alone ? !word.empty() : is_utc(word, place) || is_zone_name(word);
    if (is_name && ends_zone(ahead)) text = ahead;
  } else if (place == TimePlace::alone && text.rest().starts_with('[') && text.rest().ends_with(']')) {
    text = Scanner(text.rest().substr(text.rest().size()));
  }
}

}  // namespace

WrittenZone scan_zone(Scanner& text, TimePlace place) {
  Scanner ahead = text;
  ahead.skip_all(" ");
  const bool may_be_message = place == TimePlace::in_line && ahead.rest().size() != text.rest().size();
  const std::string_view word = ahead.letters();
  const bool utc = is_utc(word, place) && !(may_be_message && word == "Z");
  WrittenZone zone;
  if (word.empty() || utc) zone.offset = scan_offset(ahead, may_be_message && !utc);
  if (zone.offset) {
    skip_name_behind_offset(ahead, place);
  } else if (utc && (may_be_message ? ends_zone(ahead) : ahead.at_word_end())) {
    zone.offset = 0;
  } else if (is_zone_name(word) && ends_zone(ahead)) {
    zone.name = ZoneName(word);
  } else {
    return {};
  }
  text = ahead;
  return zone;
}

}  // namespace tallyho
