// The system's own calls on files, with paths in UTF-8. Each leaves the reason for a failure in errno.
#pragma once

#include <optional>

#include "base/file.h"

namespace clrscope {

// Without opening it, as a pipe would make that wait.
bool may_read(const std::string& path);

// This process is root's, and that is another user's link or pipe.
bool is_planted(const std::string& path);
Failure planted_output(const std::string& path);

// No child program inherits what these open.
Descriptor open_to_read(const std::string& path);
// Root gets EMLINK for another user's link or pipe.
Descriptor open_to_write(const std::string& path);
// Fails with EEXIST if there is such a file.
Descriptor create_file(const std::string& path, OutputFile::Readers readers);
void remove_file(const std::string& path);

// Reading gives 0 at the end.
std::optional<size_t> read_some(const Descriptor& file, std::span<uint8_t> into);
std::optional<size_t> write_some(const Descriptor& file, Bytes bytes);

// Both leave a pipe or a device as it is.
bool make_empty(const Descriptor& file);
bool keep_to_owner(const Descriptor& file, const std::string& path);

bool means_disk_is_full(int error);

// Nothing if the file holds anything or another process has claimed it. The claim ends with the descriptor.
std::optional<Descriptor> claim_if_empty(const std::string& path);

// A file that goes with its descriptor, even if the process is killed.
struct ScratchFile {
    Descriptor descriptor;
    std::string path;
};
ScratchFile make_scratch_file();

// Past any buffer of the program's.
void write_to_standard_error(std::string_view text);

}  // namespace clrscope
