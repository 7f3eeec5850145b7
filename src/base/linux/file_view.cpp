// Opens plain files, through a process's root if it has another.
#include "base/file_view.h"

#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/linux/proc.h"
#include "base/linux/process_root.h"

namespace clrscope {
namespace {

// The kernel's own files look regular, but reading one can block or have effects. Most are empty; not so those of
// these.
constexpr uint64_t proc_file_system = 0x9fa0, sys_file_system = 0x62656572;

// `place` only locates it: to open a device can have effects, and a pipe would block.
std::optional<RegularFile> open_if_regular(const Descriptor& place) {
    const struct stat status = status_at(place);
    struct statfs system{};
    if (!S_ISREG(status.st_mode) || status.st_size == 0 || fstatfs(place.get(), &system) != 0) return std::nullopt;
    const auto type = static_cast<uint64_t>(system.f_type);
    if (type == proc_file_system || type == sys_file_system) return std::nullopt;
    // A lease would make it wait.
    Descriptor file(::open(path_to(place).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file) return std::nullopt;
    return RegularFile{std::move(file), static_cast<uint64_t>(status.st_size)};
}

}  // namespace

void RegularFile::read_at(uint64_t offset, std::span<uint8_t> into) const {
    while (!into.empty()) {
        const ssize_t count = pread(descriptor.get(), into.data(), into.size(), static_cast<off_t>(offset));
        if (count <= 0) return;
        into = into.subspan(count);
        offset += count;
    }
}

FileView FileView::under(const std::string& folder) {
    FileView view;
    view.root_ = std::make_shared<ProcessRoot>(folder);
    return view;
}

FileView FileView::of(Pid pid) {
    FileView view;
    auto root = std::make_shared<ProcessRoot>(pid);
    // Only root has more to lose than the program that it launched, which may have ended already.
    const bool is_ours = *root ? root->is_our_root() && root->account().user == geteuid() : geteuid() != 0;
    if (!is_ours) view.root_ = std::move(root);
    return view;
}

std::optional<RegularFile> FileView::open(const std::string& path) const {
    if (!root_) return open_if_regular(Descriptor(::open(path.c_str(), O_PATH | O_CLOEXEC)));
    const ActingAs user(root_->account());
    return user ? open_if_regular(root_->find(path)) : std::nullopt;
}

std::string FileView::path_inside(const std::string& shown) const { return root_ ? root_->path_inside(shown) : shown; }

}  // namespace clrscope
