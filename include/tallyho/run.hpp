#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "tallyho/error.hpp"
#include "tallyho/inputs.hpp"
#include "tallyho/options.hpp"
#include "tallyho/query.hpp"
#include "tallyho/result.hpp"

namespace tallyho {

// Counts the inputs and hands the ranked rows to `sink`. Throws Error.
TALLYHO_API Summary run(const Query& query, const InputList& inputs, RowSink& sink,
                        const Options& options = {});

struct FieldList {
  struct Entry {
    size_t number = 0;  // 0 where the field has none.
    std::string name;
    std::vector<std::string> samples;
  };

  std::string format;
  std::vector<Entry> fields;
  std::vector<std::string> omissions;  // What the list leaves out, in words.
  std::string file;                    // Whose fields they are, as @file calls it.
};

// Recognises an input's format from its first records, without counting. Of a folder or an archive, it takes
// the first file that is text.
TALLYHO_API FieldList list_fields(const Query& query, const Input& input, const Options& options = {});
// The same for each file of the inputs, in order. Returns notes on those that it passed over.
TALLYHO_API std::vector<std::string> list_all_fields(const Query& query, const InputList& inputs,
                                                     const std::function<void(const FieldList&)>& receive,
                                                     const Options& options = {});

// The bytes that this process could still use, within its cgroup and resource limits.
TALLYHO_API size_t available_memory();

}  // namespace tallyho
