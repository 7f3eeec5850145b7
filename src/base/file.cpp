// Files and descriptors, with errors that name the cure.
#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace clrscope {
namespace {

tl::unexpected<Failure> cannot_read(const std::string& path, int error) {
    return fail("cannot read " + path + ": " + system_reason(error),
                error == EACCES ? "Ask its owner for access." : "Check the path.");
}

tl::unexpected<Failure> cannot_write(const std::string& path, int error) {
    if (error == ENOSPC || error == EDQUOT) {
        return fail("cannot write " + path + ": the disk is full (" + system_reason(error) + ")",
                    "Free some space, or choose another disk with -o.");
    }
    return fail("cannot write " + path + ": " + system_reason(error),
                error == ENOENT ? "Create its folder, or choose another place with -o."
                                : "Choose a file that you can write with -o.");
}

}  // namespace

std::string hex_of(Bytes bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const uint8_t byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
    return text;
}

Descriptor::~Descriptor() {
    if (number_ >= 0) ::close(number_);
}

Expected<InputFile> InputFile::open(const std::string& path, OnRead on_read) {
    InputFile file;
    file.on_read_ = std::move(on_read);
    file.path_ = path;
    file.descriptor_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.descriptor_) return cannot_read(path, errno);
    return file;
}

Expected<size_t> InputFile::read(std::span<uint8_t> into) {
    size_t done = 0;
    while (done < into.size()) {
        const ssize_t count = ::read(descriptor_.get(), into.data() + done, into.size() - done);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return cannot_read(path_, errno);
        if (count > 0) done += count;
    }
    if (on_read_) on_read_(done);
    return done;
}

Expected<OutputFile> OutputFile::open(const std::string& path, Readers readers) {
    const mode_t mode = readers == Readers::owner ? 0600 : 0666;
    OutputFile file;
    file.path_ = path;
    file.descriptor_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mode));
    file.created_ = static_cast<bool>(file.descriptor_);
    if (!file.created_ && errno == EEXIST) file.descriptor_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file.descriptor_) return cannot_write(path, errno);
    struct stat status{};
    const bool must_narrow = readers == Readers::owner && fstat(file.descriptor_.get(), &status) == 0 &&
                             S_ISREG(status.st_mode) && (status.st_mode & 077) != 0;
    if (must_narrow && fchmod(file.descriptor_.get(), mode) != 0) {
        return fail("cannot keep others from reading " + path + ": " + system_reason(errno),
                    "Choose a file of your own with -o.");
    }
    return file;
}

Expected<> OutputFile::write(Bytes bytes) {
    // Pipes and devices cannot be truncated, and say so with EINVAL.
    if (!std::exchange(written_, true) && ::ftruncate(descriptor_.get(), 0) != 0 && errno != EINVAL) {
        return cannot_write(path_, errno);
    }
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return cannot_write(path_, errno);
        if (count > 0) bytes = bytes.subspan(count);
    }
    return {};
}

void OutputFile::discard_if_unused() {
    if (descriptor_ && std::exchange(created_, false) && !written_) ::unlink(path_.c_str());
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
