// Another process's root folder, in which paths lead where they would for that process and never outside.
#pragma once

#include <sys/stat.h>

#include <string>

#include "base/file.h"
#include "base/linux/acting_as.h"

namespace clrscope {

class ProcessRoot {
public:
    explicit ProcessRoot(Pid pid);
    // With this process's own account.
    explicit ProcessRoot(const std::string& folder);

    // False if the process has ended or is hidden. Nothing is found then.
    explicit operator bool() const { return static_cast<bool>(folder_); }
    const Account& account() const { return account_; }
    // It has this process's root and mounts.
    bool is_our_root() const { return is_our_root_; }

    // An O_PATH descriptor. Call it, and use that, while ActingAs the account.
    Descriptor find(const std::string& path) const;
    // Of a path that /proc shows. For a process under chroot, that starts with its root.
    std::string path_inside(const std::string& shown) const;

private:
    Account account_;
    Descriptor folder_;
    Descriptor mounts_;  // they would go with the process
    std::string shown_root_;
    bool is_our_root_ = false;
};

// Zeros if there is no such file.
struct stat status_at(const Descriptor& place);
bool is_same_file(const Descriptor& one, const Descriptor& other);
// A short path that leads to just that file, whatever is renamed meanwhile.
std::string path_to(const Descriptor& place);

}  // namespace clrscope
