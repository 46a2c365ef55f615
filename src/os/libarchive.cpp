#include "os/libarchive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>

#include <clocale>
#include <new>

#include "base/fail.hpp"

namespace tallyho::os {
namespace {

// The library converts names to the thread's character set, and drops those that have no spelling in it.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

struct ArchiveReader::Library {
  // It stays loaded.
  static const Library& load(std::string_view needed_by) {
    static const Library library{needed_by};
    return library;
  }

  void* checked(void* address) const {
    if (address != nullptr) return address;
    fail(first_user,
         " is an archive, and reading it takes libarchive (in Debian, libarchive13): ", dlerror());
  }

  std::string_view first_user;  // Only while it is loaded.
  void* handle = checked(dlopen("libarchive.so.13", RTLD_LAZY | RTLD_LOCAL));

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(checked(dlsym(handle, name)));
  }

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a member.
#define TALLYHO_FUNCTION(name) \
  decltype(&archive_##name) name = find<decltype(archive_##name)>("archive_" #name)
  // NOLINTEND(bugprone-macro-parentheses)
  TALLYHO_FUNCTION(read_new);
  TALLYHO_FUNCTION(read_free);
  TALLYHO_FUNCTION(read_support_format_tar);
  TALLYHO_FUNCTION(read_support_format_zip_streamable);
  TALLYHO_FUNCTION(read_open);
  TALLYHO_FUNCTION(read_next_header);
  TALLYHO_FUNCTION(read_data_block);
  TALLYHO_FUNCTION(filter_bytes);
  TALLYHO_FUNCTION(format_name);
  TALLYHO_FUNCTION(error_string);
  TALLYHO_FUNCTION(entry_pathname);
  TALLYHO_FUNCTION(entry_filetype);
  TALLYHO_FUNCTION(entry_hardlink);
  TALLYHO_FUNCTION(entry_size);
  TALLYHO_FUNCTION(entry_size_is_set);
  TALLYHO_FUNCTION(entry_mtime);
  TALLYHO_FUNCTION(entry_mtime_is_set);
  TALLYHO_FUNCTION(entry_is_encrypted);
#undef TALLYHO_FUNCTION
};

ArchiveReader::ArchiveReader(ArchiveFormat format, Source source, std::string_view name)
    : library_(Library::load(name)), format_(format), source_(std::move(source)) {}

ArchiveReader::~ArchiveReader() { library_.read_free(archive_); }

void ArchiveReader::open() {
  archive_ = library_.read_new();
  if (archive_ == nullptr) throw std::bad_alloc();
  const auto read = [](archive* /*archive*/, void* reader, const void** bytes) -> la_ssize_t {
    ArchiveReader& self = *static_cast<ArchiveReader*>(reader);
    try {
      const std::string_view next = self.source_();
      *bytes = next.data();
      return static_cast<la_ssize_t>(next.size());
    } catch (...) {  // It must not pass through the library's C frames.
      if (!self.source_failure_) self.source_failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  const auto support = format_ == ArchiveFormat::tar ? library_.read_support_format_tar
                                                     : library_.read_support_format_zip_streamable;
  if (support(archive_) != ARCHIVE_OK) reject();
  if (library_.read_open(archive_, this, nullptr, read, nullptr) != ARCHIVE_OK) reject();
}

std::optional<ArchiveReader::Entry> ArchiveReader::next_entry() {
  const Utf8Locale locale;
  if (archive_ == nullptr) open();
  archive_entry* header = nullptr;
  const int result = library_.read_next_header(archive_, &header);
  // A warning is about such things as an owner's name or an extended attribute.
  if (source_failure_ || (result != ARCHIVE_OK && result != ARCHIVE_WARN && result != ARCHIVE_EOF)) reject();
  if (result == ARCHIVE_EOF) return std::nullopt;

  const char* const path = library_.entry_pathname(header);
  Entry entry{.path = path == nullptr ? "" : path, .is_encrypted = library_.entry_is_encrypted(header) != 0};
  if (library_.entry_size_is_set(header) != 0) entry.size = library_.entry_size(header);
  if (library_.entry_mtime_is_set(header) != 0) entry.modified = library_.entry_mtime(header);
  if (library_.entry_filetype(header) == AE_IFREG) entry.type = Entry::Type::file;
  if (library_.entry_filetype(header) == AE_IFLNK) entry.type = Entry::Type::link;
  if (library_.entry_hardlink(header) != nullptr) {
    entry.type = entry.size.value_or(0) == 0 ? Entry::Type::link : Entry::Type::file;
  }
  const std::string_view method = library_.format_name(archive_);
  entry.has_large_window =
      format_ == ArchiveFormat::zip && !method.contains("(uncompressed)") && !method.contains("(deflation");
  return entry;
}

std::optional<ArchiveReader::Data> ArchiveReader::next_data() {
  const void* bytes = nullptr;
  size_t size = 0;
  la_int64_t offset = 0;
  const int result = library_.read_data_block(archive_, &bytes, &size, &offset);
  if (source_failure_ || (result != ARCHIVE_OK && result != ARCHIVE_EOF)) reject();
  if (result == ARCHIVE_EOF) return std::nullopt;
  return Data{{static_cast<const char*>(bytes), size}, static_cast<uint64_t>(offset)};
}

uint64_t ArchiveReader::position() const {
  return archive_ == nullptr ? 0 : static_cast<uint64_t>(library_.filter_bytes(archive_, 0));
}

void ArchiveReader::reject() const {
  if (source_failure_) std::rethrow_exception(source_failure_);
  const char* const text = library_.error_string(archive_);
  const std::string_view reason = text == nullptr ? "no reason is given" : text;
  throw Rejection{std::string(reason.substr(0, reason.find('\n')))};
}

}  // namespace tallyho::os
