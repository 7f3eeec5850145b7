// Linux's calls on files.
#include "base/system_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/linux/proc.h"
#include "base/linux/process_root.h"

namespace clrscope {
namespace {

std::optional<size_t> without_interruption(auto transfer) {
    for (;;) {
        if (const ssize_t count = transfer(); count >= 0) return count;
        if (errno != EINTR) return std::nullopt;
    }
}

// Such as /dev/stdout, which in a user namespace is a stranger's.
bool is_of_the_system(std::string_view path) { return path.starts_with("/dev/") && path.rfind('/') == 4; }

bool is_planted_at(const std::string& path, const struct stat& status) {
    return (S_ISLNK(status.st_mode) || S_ISFIFO(status.st_mode)) && status.st_uid != 0 && !is_of_the_system(path);
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) ::close(number_);
}

bool may_read(const std::string& path) { return access(path.c_str(), R_OK) == 0; }

bool is_planted(const std::string& path) {
    struct stat status{};
    return geteuid() == 0 && lstat(path.c_str(), &status) == 0 && is_planted_at(path, status);
}

Descriptor open_to_read(const std::string& path) { return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)); }

// Root may be in a folder that the profiled program can write, and a recording's name is easy to guess.
Descriptor open_to_write(const std::string& path) {
    if (geteuid() != 0) return Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    const Descriptor place(::open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    if (!place) return {};
    const struct stat status = status_at(place);
    if (is_planted_at(path, status)) {
        errno = EMLINK;
        return {};
    }
    return Descriptor(::open((S_ISLNK(status.st_mode) ? path : path_to(place)).c_str(), O_WRONLY | O_CLOEXEC));
}

Descriptor create_file(const std::string& path, OutputFile::Readers readers) {
    const mode_t mode = readers == OutputFile::Readers::owner ? 0600 : 0666;
    return Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mode));
}

void remove_file(const std::string& path) { ::unlink(path.c_str()); }

std::optional<size_t> read_some(const Descriptor& file, std::span<uint8_t> into) {
    return without_interruption([&] { return ::read(file.get(), into.data(), into.size()); });
}

std::optional<size_t> write_some(const Descriptor& file, Bytes bytes) {
    return without_interruption([&] { return ::write(file.get(), bytes.data(), bytes.size()); });
}

bool make_empty(const Descriptor& file) { return ::ftruncate(file.get(), 0) == 0 || errno == EINVAL; }

bool keep_to_owner(const Descriptor& file, const std::string& /*path*/) {
    struct stat status{};
    const bool is_shared = fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & 077) != 0;
    return !is_shared || fchmod(file.get(), 0600) == 0;
}

bool means_disk_is_full(int error) { return error == ENOSPC || error == EDQUOT; }

std::optional<Descriptor> claim_if_empty(const std::string& path) {
    Descriptor claim = open_to_write(path);
    const bool is_locked = flock(claim.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (is_locked || lseek(claim.get(), 0, SEEK_END) > 0) return std::nullopt;
    return claim;
}

ScratchFile make_scratch_file() {
    const int number = memfd_create("recording", MFD_CLOEXEC);
    return {Descriptor(number), proc_path(0, "fd/" + std::to_string(number))};
}

void write_to_standard_error(std::string_view text) {
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace clrscope
