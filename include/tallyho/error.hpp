#pragma once

#include <stdexcept>
#include <string>

#define TALLYHO_API __attribute__((visibility("default")))

namespace tallyho {

// What the library throws. The message is meant for the user and may quote their input, so escape it
// before it reaches a terminal.
class TALLYHO_API Error : public std::runtime_error {
 public:
  enum class Kind {
    failure,    // The run could not finish: bad input, a full disk, a limit.
    usage,      // The query or the options are wrong, whatever the input.
    cancelled,  // Options::stop asked for it.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

}  // namespace tallyho
