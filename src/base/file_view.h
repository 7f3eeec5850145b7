// The files as one process sees them, for reading those that it names. Its paths are not trusted.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file.h"
#include "base/process.h"

namespace clrscope {

struct RegularFile {
    Descriptor descriptor;
    uint64_t size = 0;

    // What the file does not have is left as it is.
    void read_at(uint64_t offset, std::span<uint8_t> into) const;
};

class ProcessRoot;

class FileView {
public:
    // This process's own.
    FileView() = default;
    // As if `folder` were the root. Windows has no such thing.
    static FileView under(const std::string& folder);
    // It lasts after the process has ended.
    static FileView of(Pid pid);

    // The process has another root or user, so that its paths must not be opened in any other view.
    bool is_foreign() const { return root_ != nullptr; }
    // Nothing unless it is a plain file that the process's user may read. No link leads out of the view.
    std::optional<RegularFile> open(const std::string& path) const;
    // The process's own name for a path that the system gives for it, such as its executable's.
    std::string path_inside(const std::string& shown) const;

private:
    std::shared_ptr<const ProcessRoot> root_;
};

}  // namespace clrscope
