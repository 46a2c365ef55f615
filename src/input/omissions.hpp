// What a run passes over in folders and archives.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "input/origin.hpp"
#include "tallyho/error.hpp"

namespace tallyho::input {

enum class Omission : uint8_t {
  not_text,
  no_field,  // It lacks a field of the query.
  link,      // In an archive, whose earlier members cannot be read again.
  archive,   // Among followed files.
  empty,     // A folder or an archive without files.
};

// Fails a run where the input was named, and passes the input over where it is optional.
class Unsuitable : public Error {
 public:
  Unsuitable(Omission omission, const std::string& message)
      : Error(Kind::failure, message), omission_(omission) {}

  Omission omission() const { return omission_; }

 private:
  Omission omission_;
};

// Sums them up in a few notes, which do not depend on the order of the calls. Thread-safe.
class Omissions {
 public:
  explicit Omissions(std::span<const std::string> empty_folders = {});

  void add(Omission omission, const Origin& origin, const std::string& reason = "");
  // Rethrows the exception that is being handled, unless the origin is optional.
  void pass_over(const Origin& origin, const Unsuitable& unsuitable);

  // One for each kind that was added since the last call.
  std::vector<std::string> take_notes();
  // For a run that read nothing else: throws the error of the first input that lacked a field, if one did.
  void fail_if_fields_lacked() const;

 private:
  struct Example {
    std::string name;
    std::string reason;
  };

  struct Group {
    uint64_t count = 0;
    std::multimap<std::pair<size_t, size_t>, Example> first;  // By Origin::order().
  };

  mutable std::mutex mutex_;  // Guards the groups.
  std::map<Omission, Group> groups_;
};

}  // namespace tallyho::input
