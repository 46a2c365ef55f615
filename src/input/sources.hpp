#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/decode.hpp"
#include "input/file_pin.hpp"
#include "input/file_stream.hpp"
#include "tallyho/inputs.hpp"

namespace tallyho::input {

// A run's inputs, with folders replaced by their files. Each file is fixed, by identity and length, when the
// run starts, so that every pass reads the same bytes, even if logs are rotated, and a missing file fails the
// run before any work is done.
class Sources {
 public:
  // What the plan must know.
  struct Survey {
    uint64_t bytes = 0;  // Of the files, as stored.
    size_t files = 0;
    size_t pipes = 0;
    size_t held = 0;  // Files that keep a descriptor for the whole run.
    size_t archives = 0;
    size_t sequential = 0;           // Inputs that cannot be read in parallel: all but plain files.
    size_t codec_memory = 0;         // The most that the first members of any input need.
    std::string codec_memory_input;  // The name of the one that needs it.
    bool converted = false;          // Some input is UTF-16 or UTF-32.
    std::optional<size_t> saved;     // The first saved result.
  };

  // Whether a file of a folder is left out, given its path.
  using Exclusion = std::function<bool(const std::string&)>;

  // `unpacks`: look for a saved result inside compressed files and archives too, which takes time.
  Sources(const InputList& inputs, Budget& budget, Monitor& monitor, bool unpacks = false,
          const Exclusion& excludes = nullptr);
  Sources(InputList&&, Budget&, Monitor&, bool = false, const Exclusion& = nullptr) = delete;

  // What it and the list that it was given take from malloc.
  size_t memory() const;

  const std::vector<std::string>& empty_folders() const { return empty_folders_; }
  size_t size() const { return inputs().size(); }
  Input operator[](size_t index) const { return inputs()[index]; }
  // 0 for a pipe.
  uint64_t length(size_t index) const { return snapshots_[index].is_pipe() ? 0 : snapshots_[index].length; }
  const Survey& survey() const { return survey_; }
  // For inputs that someone else reads, once, and that the plan must know of.
  void survey_more_pipes(size_t count) {
    survey_.pipes += count;
    survey_.sequential += count;
  }

  // Threads may open different inputs at once. A pipe can be opened only once.
  std::unique_ptr<FileStream> open(size_t index);
  // The same, but a pipe's bytes stay unread, and are held in memory. Null for any pipe but the first.
  std::unique_ptr<Stream> preview(size_t index);
  bool is_pipe(size_t index) const { return snapshots_[index].is_pipe(); }
  // Up to `size` of the first unpacked bytes of a file or of the first pipe, which stay unread. Those of an
  // archive are its first member's.
  std::string head(size_t index, size_t size);
  // Frees the descriptors, after the last pass.
  void close();

 private:
  struct Snapshot {
    FilePin pin;
    uint64_t length = UINT64_MAX;

    bool is_pipe() const { return length == UINT64_MAX; }
  };

  const InputList& inputs() const { return expanded_ ? *expanded_ : given_; }
  void add_folder(size_t given_index, const Exclusion& excludes);
  // These three are about the input that was added last.
  void inspect(const Input& input, const os::FileStatus& status);
  void inspect_file(const Input& input, os::File file, uint64_t size);
  void inspect_head(const Input& input, std::unique_ptr<Stream> raw);

  struct Inside {
    size_t memory = 0;  // Of the layers.
    bool is_archive = false;
    bool is_saved = false;
  };
  Inside look_inside(const Input& input, const Compression& outer, std::unique_ptr<Stream> stream);
  bool starts_with_saved_member(size_t index);
  void claim_pipe(const Input& input, const os::FileStatus& status);

  const InputList& given_;
  std::optional<InputList> expanded_;  // Only if there is a folder, since a copy would double the memory.
  std::vector<std::string> empty_folders_;
  Budget& budget_;
  Monitor& monitor_;
  bool unpacks_;
  size_t descriptors_to_hold_;
  std::deque<Snapshot> snapshots_;
  std::optional<uint64_t> standard_input_start_;
  std::vector<std::pair<uint64_t, uint64_t>> pipes_claimed_;
  Survey survey_;
  // Looking at a pipe consumes its bytes, so it stays open. Later pipes are not opened yet, since one writer
  // may fill them one after another.
  std::unique_ptr<FileStream> first_pipe_;
  std::optional<size_t> first_pipe_index_;
};

}  // namespace tallyho::input
