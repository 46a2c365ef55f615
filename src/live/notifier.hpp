#pragma once

#include <sys/inotify.h>

#include <string>
#include <vector>

#include "os/file.hpp"
#include "tallyho/inputs.hpp"

namespace tallyho::live {

// Hears from the kernel when followed files change. Network file systems tell nothing, so nobody may rely on
// it, and its failures are ignored.
class Notifier {
 public:
  Notifier(const InputList& inputs, os::System& system);

  // Readable while there are events to take.
  int descriptor() const { return inotify_.descriptor(); }
  int subscribe(const os::File& file) const;
  void unsubscribe(int subscription) const;

  // A file that had an input's name, and where in that directory it is now.
  struct Move {
    size_t input = 0;
    std::string path;
    uint32_t cookie = 0;  // Ties the two events of a rename together.
    bool is_news = true;
  };

  // Takes all events.
  std::vector<Move> take_moves();

 private:
  void trace(const inotify_event& event, std::string_view name);

  const InputList& inputs_;
  os::File inotify_;
  std::vector<int> directories_;  // The subscription of each input's.
  std::vector<Move> moves_;
};

}  // namespace tallyho::live
