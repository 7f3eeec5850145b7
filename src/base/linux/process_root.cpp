// Resolves paths a name at a time, as openat2 does with RESOLVE_IN_ROOT. Many kernels and sandboxes lack that call.
#include "base/linux/process_root.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <vector>

#include "base/linux/proc.h"

namespace clrscope {
namespace {

constexpr int most_links_in_a_path = 40;
constexpr size_t deepest_path = 128;

Descriptor open_place(const std::string& path) { return Descriptor(::open(path.c_str(), O_PATH | O_CLOEXEC)); }

// The last name comes first.
void push_names_of(std::string_view path, std::vector<std::string>& names) {
    const auto parts = split(path, '/');
    std::copy_if(parts.rbegin(), parts.rend(), std::back_inserter(names),
                 [](const std::string& name) { return !name.empty() && name != "."; });
}

}  // namespace

ProcessRoot::ProcessRoot(Pid pid) {
    folder_ = open_place(proc_path(pid, "root"));
    if (folder_) {
        mounts_ = open_place(proc_path(pid, "ns/mnt"));
        shown_root_ = link_of(pid, "root");
        is_our_root_ = shares_namespace(pid, "mnt") && is_same_file(folder_, open_place("/"));
    } else if (errno == EACCES) {
        // Its root is closed to those who may not trace it, but anyone can see whether it has the same mounts.
        const auto mounts = read_file(proc_path(pid, "mountinfo"));
        is_our_root_ = mounts && *mounts == read_file(proc_path(0, "mountinfo")).value_or("");
        if (is_our_root_) folder_ = open_place("/");
    }
    const auto account = Account::of(pid);
    if (account) account_ = *account;
    if (!account) folder_ = {};
}

ProcessRoot::ProcessRoot(const std::string& folder) : account_(Account::own()), folder_(open_place(folder)) {}

Descriptor ProcessRoot::find(const std::string& path) const {
    if (!folder_ || path.empty() || path.size() >= PATH_MAX) return {};
    std::vector<std::string> names;
    push_names_of(path, names);
    // `..` goes back along this, and is never asked of the kernel: a folder may have been moved out of the root.
    std::vector<Descriptor> trail;
    for (int links = 0; !names.empty();) {
        const std::string name = std::move(names.back());
        names.pop_back();
        if (name == "..") {
            if (!trail.empty()) trail.pop_back();
            continue;
        }
        const Descriptor& folder = trail.empty() ? folder_ : trail.back();
        Descriptor next(openat(folder.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
        if (!next || trail.size() == deepest_path) return {};
        if (!S_ISLNK(status_at(next).st_mode)) {
            trail.push_back(std::move(next));
            continue;
        }
        // Those of /proc too are taken as text, where the kernel would jump to another process's files.
        std::string target(PATH_MAX, '\0');
        const ssize_t size = readlinkat(next.get(), "", target.data(), target.size());
        if (size <= 0 || ++links > most_links_in_a_path) return {};
        target.resize(size);
        if (target.starts_with('/')) trail.clear();
        push_names_of(target, names);
    }
    return trail.empty() ? Descriptor(fcntl(folder_.get(), F_DUPFD_CLOEXEC, 0)) : std::move(trail.back());
}

std::string ProcessRoot::path_inside(const std::string& shown) const {
    if (shown == shown_root_) return "/";
    return shown.starts_with(shown_root_ + "/") ? shown.substr(shown_root_.size()) : shown;
}

struct stat status_at(const Descriptor& place) {
    struct stat status{};
    fstat(place.get(), &status);
    return status;
}

bool is_same_file(const Descriptor& one, const Descriptor& other) {
    const struct stat first = status_at(one), second = status_at(other);
    return one && other && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

std::string path_to(const Descriptor& place) { return proc_path(0, "fd/" + std::to_string(place.get())); }

}  // namespace clrscope
