#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/monitor.hpp"
#include "input/decode.hpp"
#include "input/stream.hpp"
#include "os/relay.hpp"
#include "tallyho/run.hpp"

namespace tallyho::input {

// As messages call it.
std::string name_of(const Input& input);

struct Extent {
  uint64_t begin = 0;
  uint64_t end = 0;
};

// The bytes of a pipe, or those of an extent of a file.
class FileStream final : public Stream {
 public:
  FileStream(os::File file, std::optional<Extent> extent, Budget& budget, Monitor& monitor);

  // The part of a file that has been neither read nor skipped. None for a pipe.
  std::optional<Extent> remaining();
  // Thread-safe. Fails if the file has shrunk.
  void read_at(std::span<char> into, uint64_t offset) const;

 private:
  size_t produce(std::span<char> into) override;

  os::File file_;
  std::optional<Extent> extent_;
  Monitor& monitor_;
  std::optional<os::Relay> relay_;
};

// A run's inputs. Each file is fixed, by identity and length, when the run starts, so that every pass reads
// the same bytes and a missing file fails the run before any work is done.
class Sources {
 public:
  // What the plan must know.
  struct Survey {
    uint64_t bytes = 0;  // Of the files, as stored.
    size_t files = 0;
    size_t pipes = 0;
    size_t sequential = 0;        // Inputs that cannot be read in parallel: pipes, archives, other encodings.
    size_t codec_memory = 0;      // The most that any first member needs.
    size_t hungriest = 0;         // The input that needs it.
    bool converted = false;       // Some input is UTF-16 or UTF-32.
    std::optional<size_t> saved;  // The first saved result.
  };

  Sources(std::span<const Input> inputs, Budget& budget, Monitor& monitor);

  size_t size() const { return inputs_.size(); }
  const Input& operator[](size_t index) const { return inputs_[index]; }
  // 0 for a pipe.
  uint64_t length(size_t index) const { return fixed_[index].extent.end - fixed_[index].extent.begin; }
  const Survey& survey() const { return survey_; }

  // Threads may open different inputs at once. A pipe can be opened only once.
  std::unique_ptr<FileStream> open(size_t index);
  // Up to `size` of the first bytes of an input that the survey looked at.
  std::string head(size_t index, size_t size);

 private:
  struct Fixed {
    ino_t inode = 0;
    Extent extent;  // Empty for a pipe.
  };

  void inspect(size_t index);
  void fix(size_t index, const struct stat& status);

  std::span<const Input> inputs_;
  Budget& budget_;
  Monitor& monitor_;
  std::vector<Fixed> fixed_;
  Survey survey_;
  // Looking at a pipe consumes its bytes, so it stays open. Later pipes wait their turn, since their
  // writers may be waiting for ours.
  std::unique_ptr<FileStream> first_pipe_;
  std::optional<size_t> first_pipe_index_;
};

}  // namespace tallyho::input
