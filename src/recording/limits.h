// The format's version, and the sizes past which input is refused.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clrscope::recording {

constexpr uint32_t format_version = 1;

constexpr size_t largest_chunk = size_t{64} << 20;
constexpr size_t longest_string = size_t{128} << 10;
// One byte can stand for a long string or a whole structure, so a record's size in memory needs a limit of its own.
constexpr size_t largest_decoded_record = size_t{16} << 20;
// Strings are kept while a file is read, and compress a thousandfold. Each counts as its length plus its overhead.
constexpr size_t most_string_bytes = size_t{1} << 30;
constexpr size_t string_overhead = 64;
constexpr uint32_t most_processes = 65536;

}  // namespace clrscope::recording
