// The directory at the end of a zip archive. libarchive stops before it when it reads without seeking, but
// only the directory shows that the archive is whole, and which of its members are links.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "input/stream.hpp"

namespace tallyho::input {

// Reads the directory and the records that end the archive, and hands `on_link` the name of each symbolic
// link and the CRC-32 of its target. Returns the number of entries, or none if the bytes are cut or something
// else.
std::optional<uint64_t> read_zip_directory(
    Stream& stream, const std::function<void(std::string_view name, uint32_t checksum)>& on_link);

uint32_t zip_checksum(std::string_view bytes);

}  // namespace tallyho::input
