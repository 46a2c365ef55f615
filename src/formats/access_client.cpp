#include "formats/access_client.hpp"

#include <algorithm>

#include "formats/log_text.hpp"

namespace tallyho::formats {
namespace {

std::string_view first_word(std::string_view text) { return text.substr(0, text.find(' ')); }

// Removes the last word, unless it is the only one.
std::string_view take_last_word(std::string_view& text) {
  const size_t space = text.rfind(' ');
  if (space == std::string_view::npos) return kMissing;
  const std::string_view word = text.substr(space + 1);
  text = without_outer(text.substr(0, space), " ");
  return word;
}

bool starts_address_list(std::string_view word) {
  return word.find(',') != std::string_view::npos || (word.starts_with('"') && word != "\"-\"");
}

bool is_numeric_address(std::string_view word) {
  return (is_digit(word[0]) && std::ranges::count(word, '.') == 3) ||
         word.find("::") != std::string_view::npos || std::ranges::count(word, ':') == 7;
}

}  // namespace

Client split_client(std::string_view text) {
  Client client;
  std::string_view hosts = without_outer(text, " ");
  // Any client can put spaces in its user name, but the ident before it is next to always a dash.
  if (const size_t dash = hosts.find(" - "); dash != std::string_view::npos) {
    client.user = hosts.substr(dash + 3);
    hosts = without_outer(hosts.substr(0, dash), " ");
  } else {
    client.user = take_last_word(hosts);
    take_last_word(hosts);
  }

  const std::string_view first = first_word(hosts);
  client.addresses = hosts;
  if (first.size() == hosts.size() || starts_address_list(first)) return client;

  // One word in front is a virtual host. More are the prefix of syslog or of a container's log.
  for (size_t passed = 1;; ++passed) {
    client.addresses = without_leading(client.addresses.substr(first_word(client.addresses).size()), " ");
    const std::string_view word = first_word(client.addresses);
    if (word.size() == client.addresses.size() || starts_address_list(word) || is_numeric_address(word)) {
      if (passed == 1 && first != "\"-\"") client.vhost = first;
      return client;
    }
  }
}

}  // namespace tallyho::formats
