// Offers a library where it is, then through the tool's entry in /proc, then as a copy, then on a mount of its own.
#include "target/delivery.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <random>

#include "base/file_view.h"
#include "base/linux/namespaces.h"
#include "base/linux/proc.h"
#include "base/linux/process_root.h"
#include "target/linux/janitor.h"
#include "target/linux/runtime_places.h"

namespace clrscope::target {
namespace {

// From linux/mount.h, which older C libraries cannot include beside their own.
constexpr long close_on_exec = 1, create_file_system = 6, without_setuid_or_devices = 0x2 | 0x4;
constexpr long between_descriptors = 0x4 | 0x40;
constexpr long move_mount_call = 429, fsopen_call = 430, fsconfig_call = 431, fsmount_call = 432, set_option = 1;

bool allows_code(const Descriptor& place) {
    struct statvfs system{};
    return fstatvfs(place.get(), &system) == 0 && (system.f_flag & ST_NOEXEC) == 0;
}

// It is mounted nowhere yet. Only root can write to it.
Descriptor new_memory_disk() {
    const Descriptor plan(static_cast<int>(syscall(fsopen_call, "tmpfs", close_on_exec)));
    if (syscall(fsconfig_call, plan.get(), set_option, "mode", "0755", 0) != 0) return {};
    if (syscall(fsconfig_call, plan.get(), create_file_system, nullptr, nullptr, 0) != 0) return {};
    return Descriptor(static_cast<int>(syscall(fsmount_call, plan.get(), close_on_exec, without_setuid_or_devices)));
}

class Delivery {
public:
    Delivery(Pid pid, const std::string& library, RegularFile file, const LoadFrom& load)
        : pid_(pid), root_(pid), library_(library), name_(file_name_of(library)), file_(std::move(file)), load_(load) {}

    bool in_place() const {
        const Descriptor seen = find(library_);
        return is_same_file(seen, file_.descriptor) && load_(library_);
    }

    // The kernel lets a process into the root of one that it could trace, as in a sidecar of the same user.
    bool through_the_tool() const {
        return root_.account().user == geteuid() && shares_namespace(pid_, "pid") &&
               load_(proc_path(current_process_id(), "root") + library_);
    }

    bool as_a_copy() const {
        return in_new_folders([&](const Descriptor& folder, const std::string& path) {
            const auto copy = [&] {
                const ActingAs user(root_.account());
                return user && copy_into(folder);
            };
            return allows_code(folder) && copy() && load_(path);
        });
    }

    bool on_a_mount() const {
        const Descriptor mounts = namespace_of(pid_, "mnt");
        return in_new_folders([&](const Descriptor& folder, const std::string& path) {
            const Descriptor disk = new_memory_disk();
            if (!disk || !copy_into(disk)) return false;
            const Janitor unmounts([&] {
                run_in_namespace(mounts, [&] {
                    if (fchdir(disk.get()) == 0) umount2(".", MNT_DETACH);
                });
            });
            bool is_mounted = false;
            run_in_namespace(mounts, [&] {
                is_mounted = syscall(move_mount_call, disk.get(), "", folder.get(), "", between_descriptors) == 0;
            });
            return is_mounted && load_(path);
        });
    }

private:
    Descriptor find(const std::string& path) const {
        const ActingAs user(root_.account());
        return user ? root_.find(path) : Descriptor();
    }

    // All of it is done as the process's user, so that whatever it swaps or names, it could have written itself.
    bool in_new_folders(const std::function<bool(const Descriptor& folder, const std::string& path)>& use) const {
        std::random_device random;
        const std::string name = ".clrscope-" + std::to_string(random()) + std::to_string(random());
        for (const std::string& path : scratch_folders_of(pid_, root_)) {
            const Descriptor parent = find(path);
            if (!parent) continue;
            const auto open_folder = [&] {
                return Descriptor(openat(parent.get(), name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
            };
            const Janitor removes([&] {
                const ActingAs user(root_.account());
                unlinkat(open_folder().get(), name_.c_str(), 0);
                unlinkat(parent.get(), name.c_str(), AT_REMOVEDIR);
            });
            Descriptor folder;
            if (const ActingAs user(root_.account()); user && mkdirat(parent.get(), name.c_str(), 0700) == 0)
                folder = open_folder();
            if (folder && use(folder, std::string(path).append("/").append(name).append("/").append(name_)))
                return true;
        }
        return false;
    }

    bool copy_into(const Descriptor& folder) const {
        const Descriptor copy(openat(folder.get(), name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0));
        for (off_t done = 0; static_cast<uint64_t>(done) < file_.size;) {
            if (sendfile(copy.get(), file_.descriptor.get(), &done, file_.size - done) <= 0) return false;
        }
        return fchmod(copy.get(), 0555) == 0;
    }

    const Pid pid_;
    const ProcessRoot root_;
    const std::string library_;
    const std::string name_;
    const RegularFile file_;
    const LoadFrom& load_;
};

}  // namespace

bool deliver_library(Pid pid, const std::string& library, const LoadFrom& load) {
    auto file = FileView().open(library);
    if (!file) return false;
    const Delivery delivery(pid, library, std::move(*file), load);
    return delivery.in_place() || delivery.through_the_tool() || delivery.as_a_copy() || delivery.on_a_mount();
}

}  // namespace clrscope::target
