#include "formats/access/client.hpp"

#include <algorithm>

#include "formats/access/address.hpp"
#include "formats/strings.hpp"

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

// Whether the text's first word is the first of several addresses.
bool starts_address_list(std::string_view text) {
  const std::string_view word = first_word(text);
  return word.contains(',') || text.substr(word.size()).starts_with(" ,") ||
         (word.starts_with('"') && !lists_no_address(word));
}

// Some formats have the forwarded addresses where the ident would be.
void drop_ident(std::string_view& hosts) {
  std::string_view before = hosts;
  const std::string_view word = take_last_word(before);
  const bool ends_list = before.ends_with(',') || word.find_first_of(",\")]") != std::string_view::npos;
  if (!ends_list && !is_numeric_address(word)) hosts = before;
}

// Drops a last part that is in parentheses, or that is a placeholder such as "-".
std::string_view without_remark(std::string_view hosts) {
  std::string_view before = hosts;
  if (hosts.ends_with(')')) {
    before = without_outer(hosts.substr(0, hosts.rfind('(')), " ");
  } else if (!lists_no_address(take_last_word(before))) {
    return hosts;
  }
  return lists_no_address(before) ? hosts : before;
}

}  // namespace

Client split_client(std::string_view text) {
  Client client;
  std::string_view hosts = without_outer(text, " ");
  // Any client can put spaces in its user name, but the ident before it is almost always a dash.
  if (const size_t dash = hosts.find(" - "); dash != std::string_view::npos) {
    client.user = hosts.substr(dash + 3);
    if (client.user.starts_with("- ")) client.user.remove_prefix(2);  // The first dash was an empty list.
    // Older versions of ingress-nginx repeat the address: ADDRESS - [ADDRESS] - USER.
    if (const size_t close = client.user.find("] - "); client.user.starts_with('[') && close != hosts.npos) {
      client.user.remove_prefix(close + 4);
    }
    hosts = without_outer(hosts.substr(0, dash), " ");
  } else {
    client.user = take_last_word(hosts);
    drop_ident(hosts);
  }

  client.addresses = hosts;
  if (first_word(hosts).size() == hosts.size()) return client;
  client.addresses = hosts = without_remark(hosts);
  const std::string_view first = first_word(hosts);
  if (first.size() == hosts.size() || starts_address_list(hosts)) return client;

  // One word in front is a virtual host. More are the prefix of syslog or of a container's log.
  for (size_t passed = 1;; ++passed) {
    client.addresses = without_leading(client.addresses.substr(first_word(client.addresses).size()), " ");
    const std::string_view word = first_word(client.addresses);
    if (word.size() == client.addresses.size() || starts_address_list(client.addresses) ||
        is_numeric_address(word)) {
      if (passed == 1 && (first == "-" || !lists_no_address(first))) client.vhost = first;
      return client;
    }
  }
}

}  // namespace tallyho::formats
