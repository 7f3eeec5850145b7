// Files and descriptors, with errors that name the cure.
#include "base/file.h"

#include <array>
#include <cerrno>

#include "base/system_file.h"

namespace clrscope {
namespace {

tl::unexpected<Failure> cannot_read(const std::string& path, int error) {
    return fail("cannot read " + path + ": " + system_reason(error),
                error == EACCES ? "Ask its owner for access." : "Check the path.");
}

tl::unexpected<Failure> cannot_write(const std::string& path, int error) {
    if (means_disk_is_full(error)) {
        return fail("cannot write " + path + ": the disk is full (" + system_reason(error) + ")",
                    "Free some space, or choose another disk with -o.");
    }
    if (error == EMLINK) return fail(planted_output(path));
    return fail("cannot write " + path + ": " + system_reason(error),
                error == ENOENT ? "Create its folder, or choose another place with -o."
                                : "Choose a file that you can write with -o.");
}

}  // namespace

Failure planted_output(const std::string& path) {
    return {"cannot write " + path + ": it is another user's link or pipe, which root does not follow",
            "Choose a folder of your own with -o."};
}

std::string hex_of(Bytes bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const uint8_t byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
    return text;
}

Expected<InputFile> InputFile::open(const std::string& path, OnRead on_read) {
    InputFile file;
    file.on_read_ = std::move(on_read);
    file.path_ = path;
    file.descriptor_ = open_to_read(path);
    if (!file.descriptor_) return cannot_read(path, errno);
    return file;
}

Expected<size_t> InputFile::read(std::span<uint8_t> into) {
    size_t done = 0;
    while (done < into.size()) {
        const auto count = read_some(descriptor_, into.subspan(done));
        if (!count) return cannot_read(path_, errno);
        if (*count == 0) break;
        done += *count;
    }
    if (on_read_) on_read_(done);
    return done;
}

Expected<OutputFile> OutputFile::open(const std::string& path, Readers readers) {
    OutputFile file;
    file.path_ = path;
    file.descriptor_ = create_file(path, readers);
    file.created_ = static_cast<bool>(file.descriptor_);
    if (!file.created_ && errno == EEXIST) file.descriptor_ = open_to_write(path);
    if (!file.descriptor_) return cannot_write(path, errno);
    if (readers == Readers::owner && !keep_to_owner(file.descriptor_, path)) {
        return fail("cannot keep others from reading " + path + ": " + system_reason(errno),
                    "Choose a file of your own with -o.");
    }
    return file;
}

Expected<> OutputFile::write(Bytes bytes) {
    if (!std::exchange(written_, true) && !make_empty(descriptor_)) return cannot_write(path_, errno);
    while (!bytes.empty()) {
        const auto count = write_some(descriptor_, bytes);
        if (!count) return cannot_write(path_, errno);
        bytes = bytes.subspan(*count);
    }
    return {};
}

void OutputFile::discard_if_unused() {
    if (descriptor_ && std::exchange(created_, false) && !written_) remove_file(path_);
}

Expected<std::string> read_file(const std::string& path) {
    auto file = InputFile::open(path);
    if (!file) return fail(file.error());
    // Files under /proc report no size, so read until the end.
    std::string content;
    std::array<uint8_t, 16384> block;
    for (;;) {
        const auto count = file->read(block);
        if (!count) return fail(count.error());
        content += text_of(Bytes(block).first(*count));
        if (*count < block.size()) return content;
    }
}

Expected<> write_file(const std::string& path, std::string_view content) {
    auto file = OutputFile::open(path);
    if (!file) return fail(file.error());
    return file->write(bytes_of(content));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

}  // namespace clrscope
