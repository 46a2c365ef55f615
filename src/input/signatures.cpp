#include "input/signatures.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "text/utf8.hpp"

namespace tallyho::input {
namespace {

using namespace std::string_view_literals;

constexpr size_t kHeadSize = 512;

struct Mark {
  std::string_view bytes;
  size_t offset = 0;

  std::string_view place_in(std::string_view head) const {
    return head.substr(std::min(offset, head.size()), bytes.size());
  }
  bool is_in(std::string_view head) const { return place_in(head) == bytes; }
};

struct Signature {
  BinaryKind kind;
  Mark mark;
  // A further test, for marks that text could start with too.
  bool (*confirms)(std::string_view head) = nullptr;
  Mark second_mark;

  bool fits(std::string_view head) const {
    return mark.is_in(head) && second_mark.is_in(head) && (confirms == nullptr || confirms(head));
  }
};

// Text has white space and a terminal's codes, and Hive's tables have \1 and others as delimiters.
bool is_binary_byte(char byte) { return byte == 0 || (byte >= 2 && byte <= 6) || (byte >= 14 && byte <= 26); }

bool has_binary_byte(std::string_view head) { return std::ranges::any_of(head, is_binary_byte); }

// Single NULs may stand between pieces of text, as from `find -print0`.
bool is_binary(std::string_view head) {
  return head.contains("\0\0"sv) ||
         std::ranges::any_of(head, [](char byte) { return byte != 0 && is_binary_byte(byte); });
}

bool starts_binary(std::string_view head) { return has_binary_byte(head.substr(0, 24)) && is_binary(head); }

// Random bytes may be too few to hold a control character, but are hardly ever UTF-8.
bool is_ciphertext(std::string_view head) {
  constexpr size_t kLongestCut = 3;  // Of a character at the end of the head.
  for (text::Character next; head.size() > kLongestCut; head.remove_prefix(next.size)) {
    next = text::first_character(head);
    if (next.size == 1 && ((head[0] & 0x80) != 0 || (head[0] != 0 && is_binary_byte(head[0])))) return true;
  }
  return false;
}

// The line of the version is followed by a comment of high bytes, or soon by an object.
bool is_pdf(std::string_view head) {
  constexpr size_t kVersionEnd = "%PDF-1.7"sv.size();
  const size_t next = head.find_first_not_of(" \r\n", kVersionEnd);
  if (next == head.npos || head.find_first_of("\r\n") > next) return false;
  const auto is_high = [](char byte) { return (byte & 0x80) != 0; };
  return (head[next] == '%' && std::ranges::count_if(head.substr(next, 6), is_high) >= 4) ||
         head.contains(" 0 obj");
}

// clang-format off
constexpr std::string_view kByPandas = "write it as CSV with pandas";
constexpr std::string_view kByStrings = "for the text in it, pipe in `strings FILE`";
constexpr std::string_view kByExiftool = "for its metadata, pipe in `exiftool FILE`";
constexpr std::string_view kBySpreadsheet =
    "save it as CSV, or convert it with `soffice --convert-to csv FILE` (txt for a document)";

constexpr BinaryKind kParquet{"a Parquet file", 
    "read it in Python with `tallyho.top(pyarrow.dataset.dataset('FILE'), key=...)`, or pipe in `duckdb -csv -c \"FROM read_parquet('FILE')\"`"};
constexpr BinaryKind kArrow{"an Arrow or Feather file", "read it in Python with `tallyho.top(pyarrow.feather.read_table('FILE'), key=...)`"};
constexpr BinaryKind kOffice{"an Office file (Excel xlsx, Word docx or the like)", kBySpreadsheet};
constexpr BinaryKind kJar{"a Java or Android package (jar, war, apk or the like)", "pipe in `unzip -p FILE NAME`"};
constexpr BinaryKind kLz4{"lz4 data", "pipe in `lz4 -dc FILE`"};
constexpr BinaryKind kSnappy{"Snappy data", "pipe in `snzip -dc FILE`"};
constexpr BinaryKind kZlib{"zlib data", "pipe in `pigz -dzc < FILE`"};
constexpr BinaryKind kAccess{"an Access database", "pipe in `mdb-export FILE TABLE`"};
constexpr BinaryKind kPcap{"a pcap capture", "pipe in `tcpdump -nr FILE`"};
constexpr BinaryKind kPcapng{"a pcapng capture", "pipe in `tshark -r FILE`"};
constexpr BinaryKind kPickle{"a Python pickle", "write it as CSV or JSON Lines from Python"};
constexpr BinaryKind kSas{"a SAS data set", "write it as CSV with pandas.read_sas"};
constexpr BinaryKind kSpss{"an SPSS data set", "write it as CSV with pandas.read_spss"};
constexpr BinaryKind kStata{"a Stata data set", "write it as CSV with pandas.read_stata"};
constexpr BinaryKind kNetCdf{"a netCDF file", "pipe in `ncdump FILE`"};
constexpr BinaryKind kSqliteLog{"an SQLite write-ahead log or journal", "query the database beside it with `sqlite3 -csv`"};
constexpr BinaryKind kBerkeley{"a Berkeley DB database", "pipe in `db_dump -p FILE`"};
constexpr BinaryKind kFont{"a font", kByExiftool};
constexpr BinaryKind kGif{"a GIF image", kByExiftool};
constexpr BinaryKind kTiff{"a TIFF image", kByExiftool};

constexpr Mark kZipEntry{"PK\3\4"};
constexpr size_t kZipName = 30;

// The first that fits is taken.
constexpr auto kSignatures = std::to_array<Signature>({
    // Tables.
    {kParquet, {"PAR1\x15"}},  // The header of a page, or of a file without rows.
    {kParquet, {"PAR1"}, nullptr, {"\0\0"sv, 6}},  // The size of an encrypted header.
    {kParquet, {"PARE"}, nullptr, {"\0\0"sv, 6}},
    {kArrow, {"ARROW1\0\0"sv}},
    {kArrow, {"FEA1"}, starts_binary},
    {{"an Arrow stream", "read it in Python with `tallyho.top(pyarrow.ipc.open_stream('FILE'), key=...)`"}, {"\xFF\xFF\xFF\xFF"}, starts_binary},
    {{"an ORC file", "write it as CSV with pandas.read_orc"}, {"ORC"}, starts_binary},
    {{"an Avro file", "pipe in `avro-tools tojson FILE`"}, {"Obj\1"}, starts_binary},
    {{"a Hadoop SequenceFile", "pipe in `hadoop fs -text FILE`"}, {"SEQ\6"}},
    {{"an HDF5 file", "pipe in `h5dump FILE`"}, {"\x89HDF\r\n\x1A\n"}},
    {kNetCdf, {"CDF\1"}, starts_binary},
    {kNetCdf, {"CDF\2"}, starts_binary},
    {{"a NumPy array (npy)", "write it with numpy.savetxt"}, {"\x93NUMPY"}},
    {{"a MATLAB file", "write it as CSV with writematrix"}, {"MATLAB "}, is_binary, {"IM", 126}},
    {kPickle, {"\x80\2"}},
    {kPickle, {"\x80\3"}},
    {kPickle, {"\x80\4"}},
    {kPickle, {"\x80\5"}},
    {kSas, {"\xC2\xEA\x81\x60\xB3\x14\x11\xCF", 12}},
    {kSas, {"HEADER RECORD*******LIB"}, nullptr, {"SAS     SAS     ", 80}},
    {kSpss, {"$FL2@(#)"}, is_binary},
    {kSpss, {"$FL3@(#)"}, is_binary},
    {kStata, {"<stata_dta><header>"}, is_binary},
    {kStata, {"q\2\1\0"sv}},
    {kStata, {"r\2\1\0"sv}},
    {kStata, {"s\2\1\0"sv}},
    {{"an R object (RDS)", "write it with write.csv(readRDS(FILE))"}, {"X\n\0\0\0\2\0"sv}},
    {{"an R object (RDS)", "write it with write.csv(readRDS(FILE))"}, {"X\n\0\0\0\3\0"sv}},
    {{"an R workspace (RData)", "load it in R, and use write.csv"}, {"RDX"}, nullptr, {"\nX\n\0"sv, 4}},

    // Documents. Most are zip archives, known by the name of the first entry.
    {kOffice, kZipEntry, nullptr, {"[Content_Types].xml", kZipName}},
    {kOffice, kZipEntry, nullptr, {"_rels/", kZipName}},
    {kOffice, kZipEntry, nullptr, {"docProps/", kZipName}},
    {kOffice, kZipEntry, nullptr, {"xl/", kZipName}},
    {kOffice, kZipEntry, nullptr, {"word/", kZipName}},
    {kOffice, kZipEntry, nullptr, {"ppt/", kZipName}},
    {kOffice, kZipEntry, nullptr, {"customXml/", kZipName}},
    {{"an EPUB book", "pipe in `pandoc -t plain FILE`"}, kZipEntry, nullptr, {"mimetypeapplication/epub", kZipName}},
    {{"an OpenDocument file (ods, odt or the like)", kBySpreadsheet}, kZipEntry, nullptr,
     {"mimetypeapplication/vnd.oasis", kZipName}},
    {{"an old Office file (Excel xls, Word doc or the like)", kBySpreadsheet},
     {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"}},
    {{"a PDF document", "pipe in `pdftotext FILE -`"}, {"%PDF-"}, is_pdf},

    // Databases.
    {{"an SQLite database", "pipe in `sqlite3 -csv -header FILE 'SELECT * FROM TABLE'`"},
     {"SQLite format 3\0"sv}},
    {kSqliteLog, {"\x37\x7F\6\x82"}},
    {kSqliteLog, {"\x37\x7F\6\x83"}},
    {kSqliteLog, {"\xD9\xD5\5\xF9\x20\xA1\x63\xD7"}},
    {kBerkeley, {"\x61\x15\6\0"sv, 12}},
    {kBerkeley, {"\x62\x31\5\0"sv, 12}},
    {{"an LMDB database", "pipe in `mdb_dump -np FILE`"}, {"\xDE\xC0\xEF\xBE", 16}, starts_binary},
    {{"a DuckDB database", "pipe in `duckdb -csv FILE 'FROM TABLE'`"}, {"DUCK", 8}, starts_binary},
    {kAccess, {"Standard Jet DB\0"sv, 4}},
    {kAccess, {"Standard ACE DB\0"sv, 4}},
    {{"a PostgreSQL dump", "pipe in `pg_restore -f - FILE`"}, {"PGDMP\1"}, starts_binary},
    {{"a MySQL binary log", "pipe in `mysqlbinlog FILE`"}, {"\xFE\x62in"}, starts_binary},
    {{"a Redis dump", kByStrings}, {"REDIS00"}, nullptr, {"\xFA", 9}},

    // Objects that programs keep.
    {{"a binary property list", "pipe in `plutil -p FILE` or `plistutil -i FILE`"}, {"bplist0"}, is_binary},
    {{"a serialized Java object", kByStrings}, {"\xAC\xED\0\5"sv}},
    {{"a Windows registry hive", "pipe in `hivexml FILE`"}, {"regf"}, starts_binary},
    {{"a Finder folder file (.DS_Store)", kByStrings}, {"\0\0\0\1Bud1"sv}},
    {{"an AppleDouble file (._NAME)", kByStrings}, {"\0\5\x16\7"sv}},
    {{"a Vim swap file", "recover its text with `vim -r FILE`"}, {"b0VIM "}, starts_binary},
    {{"a Git pack", "pipe in `git verify-pack -v FILE`"}, {"PACK\0\0\0\2"sv}},
    {{"a Git index", "pipe in `git ls-files`"}, {"DIRC\0\0\0"sv}},
    {{"a GGUF model", kByStrings}, {"GGUF"}, starts_binary},

    // Encrypted data.
    {{"data encrypted by OpenSSL", "pipe in `openssl enc -d -CIPHER -in FILE`"}, {"Salted__"}, is_ciphertext},
    {{"data encrypted by age", "pipe in `age -d FILE`"}, {"age-encryption.org/v1\n-> "}},
    {{"a LUKS volume", "open it with cryptsetup"}, {"LUKS\xBA\xBE"}},

    // Logs and captures.
    {{"a systemd journal (journald)", "pipe in `journalctl -o json --file FILE`"}, {"LPKSHHRH"}, starts_binary},
    {{"a Windows event log (evtx)", "pipe in `evtx_dump -o jsonl FILE`"}, {"ElfFile\0"sv}},
    {kPcap, {"\xD4\xC3\xB2\xA1"}, starts_binary},
    {kPcap, {"\xA1\xB2\xC3\xD4"}, starts_binary},
    {kPcap, {"\x4D\x3C\xB2\xA1"}, starts_binary},
    {kPcap, {"\xA1\xB2\x3C\x4D"}, starts_binary},
    {kPcapng, {"\n\r\r\n"}, nullptr, {"\x4D\x3C\x2B\x1A", 8}},
    {kPcapng, {"\n\r\r\n"}, nullptr, {"\x1A\x2B\x3C\x4D", 8}},
    {{"a perf recording", "pipe in `perf script -i FILE`"}, {"PERFILE2"}, starts_binary},
    {{"a BAM file", "pipe in `samtools view FILE`"}, {"BAM\1"}, starts_binary},

    // Archives and compression that are not read here.
    {{"a 7z archive", "pipe in `7z x -so FILE`"}, {"7z\xBC\xAF\x27\x1C"}},
    {{"a RAR archive", "pipe in `unrar p -inul FILE`"}, {"Rar!\x1A\7"}},
    {{"a cabinet archive", "pipe in `cabextract -p FILE`"}, {"MSCF\0\0\0\0"sv}},
    {{"an ar archive", "pipe in `ar p FILE`"}, {"!<arch>\n"}, nullptr, {"`\n", 66}},
    {{"a cpio archive", "pipe in `cpio -i --to-stdout < FILE`"}, {"070701"}, is_binary},
    {{"an RPM package", "pipe in `rpm2cpio FILE | cpio -i --to-stdout`"}, {"\xED\xAB\xEE\xDB"}, starts_binary},
    {{"a SquashFS image", "pipe in `sqfscat FILE NAME`"}, {"hsqs"}, starts_binary},
    {{"a QEMU disk image", kByStrings}, {"QFI\xFB\0"sv}},
    {kLz4, {"\4\x22\x4D\x18"}},
    {kLz4, {"\2\x21\x4C\x18"}},
    {{"data from compress (.Z)", "pipe in `gzip -dc FILE`"}, {"\x1F\x9D"}},
    {{"lzma data", "pipe in `xz -dc FILE`"}, {"]\0\0"sv}, nullptr, {"\xFF\xFF", 11}},
    {{"lzma data", "pipe in `xz -dc FILE`"}, {"]\0\0"sv}, nullptr, {"\0\0\0"sv, 11}},
    {{"lzip data", "pipe in `lzip -dc FILE`"}, {"LZIP\1"}, starts_binary},
    {{"lzop data", "pipe in `lzop -dc FILE`"}, {"\x89LZO\0"sv}},
    {kSnappy, {"\xFF\6\0\0sNaPpY"sv}},
    {kSnappy, {"\x82SNAPPY\0"sv}},
    {kZlib, {"x\x9C"}, is_binary},
    {kZlib, {"x\xDA"}, is_binary},

    // Media.
    {{"a PNG image", kByExiftool}, {"\x89PNG\r\n\x1A\n"}},
    {{"a JPEG image", kByExiftool}, {"\xFF\xD8\xFF"}},
    {kGif, {"GIF87a"}, starts_binary},
    {kGif, {"GIF89a"}, starts_binary},
    {kTiff, {"II*\0"sv}, is_binary},
    {kTiff, {"MM\0*"sv}, is_binary},
    {{"a BMP image", kByExiftool}, {"BM"}, nullptr, {"\0\0\0"sv, 15}},
    {{"a WebP image", kByExiftool}, {"RIFF"}, starts_binary, {"WEBP", 8}},
    {{"a WAV or AVI recording", kByExiftool}, {"RIFF"}, starts_binary},
    {{"an MP4 recording or a HEIF image", kByExiftool}, {"ftyp", 4}, starts_binary},
    {{"a Matroska or WebM recording", kByExiftool}, {"\x1A\x45\xDF\xA3"}},
    {{"an MP3 recording", kByExiftool}, {"ID3"}, starts_binary},
    {{"an Ogg recording", kByExiftool}, {"OggS\0\2"sv}},
    {{"a FLAC recording", kByExiftool}, {"fLaC"}, starts_binary},
    {{"a Photoshop image", kByExiftool}, {"8BPS\0\1"sv}},
    {kFont, {"wOFF"}, starts_binary},
    {kFont, {"wOF2"}, starts_binary},
    {kFont, {"OTTO"}, starts_binary},

    // Programs.
    {{"an ELF program or core dump", kByStrings}, {"\177ELF"}},
    {{"a Windows program", kByStrings}, {"MZ\x90\0"sv}},
    {{"a Mach-O program", kByStrings}, {"\xCF\xFA\xED\xFE"}, starts_binary},
    {{"a Java class or a Mach-O program", kByStrings}, {"\xCA\xFE\xBA\xBE"}, starts_binary},
    {kJar, kZipEntry, nullptr, {"META-INF/", kZipName}},
    {kJar, kZipEntry, nullptr, {"AndroidManifest.xml", kZipName}},
    {{"a WebAssembly module", kByStrings}, {"\0asm\1\0"sv}},
});
// clang-format on

// Whether the rest of the head is not worth waiting for.
bool is_plainly_text(std::string_view start) {
  const auto may_fit = [&](const Signature& signature) {
    const Mark& mark = signature.mark;
    return mark.offset == 0 && mark.bytes.starts_with(mark.place_in(start));
  };
  return start.contains('\n') && !has_binary_byte(start) && std::ranges::none_of(kSignatures, may_fit);
}

std::string_view head_of(Stream& stream, size_t size = kHeadSize) try {
  return stream.peek(size).substr(0, size);
} catch (const Pause& pause) {
  if (pause.is_brief && !is_plainly_text(stream.peek(0))) throw;
  return stream.peek(0);
}

// Old headers have no mark, but like all they hold the sum of their bytes, with spaces in its own place.
bool is_tar_header(std::string_view head) {
  constexpr size_t kSumAt = 148;
  constexpr size_t kSumSize = 8;
  if (Mark{"ustar\0"sv, 257}.is_in(head) || Mark{"ustar  \0"sv, 257}.is_in(head)) return true;
  if (head.size() < kTarBlockSize || head.back() != '\0') return false;
  const std::string digits(head.substr(kSumAt, kSumSize));
  const auto sum_of = [](std::string_view bytes) {
    return std::accumulate(bytes.begin(), bytes.end(), 0L, [](long sum, uint8_t byte) { return sum + byte; });
  };
  return std::strtol(digits.c_str(), nullptr, 8) == sum_of(head) - sum_of(digits) + long{kSumSize} * ' ';
}

// It is only an end mark of two blocks, which most programs pad to twenty.
bool is_empty_tar(Stream& stream) {
  if (!stream.peek(0).starts_with('\0')) return false;
  const std::string_view all = head_of(stream, 20 * kTarBlockSize + 1);
  return stream.ended() && (all.size() == 2 * kTarBlockSize || all.size() == 20 * kTarBlockSize) &&
         is_all_zeros(all);
}

// An encoding that writes ASCII with NULs beside it.
struct WideEncoding {
  const char* name;
  std::string_view line_feed;

  // The character that starts the bytes, or 0 unless it is ASCII text.
  char ascii_at(std::string_view bytes) const {
    const std::string_view unit = bytes.substr(0, line_feed.size());
    if (unit.size() < line_feed.size() || std::ranges::count(unit, '\0') + 1 != ssize(unit)) return 0;
    const char byte = unit[line_feed.find('\n')];
    return (byte & 0x80) != 0 || is_binary_byte(byte) ? '\0' : byte;
  }

  // What follows the ASCII at the start, from the end of the first line that is not empty on.
  std::string_view behind_first_line(std::string_view head) const {
    while (head.starts_with(line_feed)) head.remove_prefix(line_feed.size());
    while (ascii_at(head) != 0 && !head.starts_with(line_feed)) head.remove_prefix(line_feed.size());
    return head;
  }

  // Lines of bytes may start so by chance, but then their other line feeds stand alone.
  bool fits(std::string_view head) const {
    if (head.size() % line_feed.size() != 0 || !behind_first_line(head).starts_with(line_feed)) return false;
    ptrdiff_t wide = 0;
    for (size_t at = 0; at < head.size(); at += line_feed.size()) {
      wide += ascii_at(head.substr(at)) == '\n' ? 1 : 0;
    }
    return 2 * wide > std::ranges::count(head, '\n');
  }
};

constexpr auto kWideEncodings = std::to_array<WideEncoding>(
    {{"UTF-16LE", "\n\0"sv}, {"UTF-16BE", "\0\n"sv}, {"UTF-32LE", "\n\0\0\0"sv}, {"UTF-32BE", "\0\0\0\n"sv}});

}  // namespace

const BinaryKind* binary_kind_of(Stream& stream) {
  const std::string_view head = head_of(stream);
  const auto* const found =
      std::ranges::find_if(kSignatures, [&](const Signature& signature) { return signature.fits(head); });
  return found == kSignatures.end() ? nullptr : &found->kind;
}

bool looks_binary(Stream& stream) {
  // Random bytes have one such in 13. A log may have a few, from a terminal or from a stranger's request.
  constexpr ptrdiff_t kTextForEach = 32;
  const std::string_view head = head_of(stream);
  const ptrdiff_t count = std::ranges::count_if(head, is_binary_byte);
  return count > 1 && count * kTextForEach > ssize(head);
}

bool starts_with_hole(Stream& stream) {
  const std::string_view head = head_of(stream);
  return head.size() == kHeadSize && is_all_zeros(head);
}

std::optional<os::ArchiveFormat> archive_format_of(Stream& stream) {
  const std::string_view head = head_of(stream);
  if (head.starts_with(kZipEntry.bytes) || head.starts_with("PK\5\6") || head.starts_with("PK\7\bPK")) {
    return binary_kind_of(stream) == nullptr ? std::make_optional(os::ArchiveFormat::zip) : std::nullopt;
  }
  return is_tar_header(head) || is_empty_tar(stream) ? std::make_optional(os::ArchiveFormat::tar)
                                                     : std::nullopt;
}

const char* unmarked_encoding_of(Stream& stream) {
  constexpr size_t kLongestFirstLine = 16 * 1024;
  for (const WideEncoding& encoding : kWideEncodings) {
    std::string_view head = head_of(stream);
    if (head.size() == kHeadSize && encoding.behind_first_line(head).empty()) {
      head = head_of(stream, kLongestFirstLine);
    }
    if (encoding.fits(head)) return encoding.name;
  }
  return nullptr;
}

}  // namespace tallyho::input
