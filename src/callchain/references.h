// The assemblies that names are resolved against.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "callchain/assembly.h"

namespace clrscope::callchain {

// Where several assemblies qualify, they come in the order given, and those of a folder by file name.
class References {
public:
    // Each path is an assembly, or a folder whose .dll and .exe files are taken unless they are native or damaged.
    static Expected<References> load(const std::vector<std::string>& paths);

    // By its own name or its file's, in any case. Null if there is none.
    const Assembly* named(const std::string& name) const;
    // Those that define or forward an outermost type.
    std::span<const Assembly* const> knowing(const std::string& type) const;
    bool has_core_library() const;

    const std::vector<std::string>& files() const { return files_; }
    // Why files of a folder that may be managed were passed over.
    const std::vector<Failure>& skipped() const { return skipped_; }

private:
    // False for a native file.
    Expected<bool> add_file(const std::string& path);
    Expected<> add_folder(const std::string& path);

    std::vector<std::unique_ptr<Assembly>> assemblies_;
    std::vector<std::string> files_;
    std::vector<Failure> skipped_;
    std::unordered_map<std::string, const Assembly*> by_name_;
    std::unordered_map<std::string, std::vector<const Assembly*>> by_type_;
};

}  // namespace clrscope::callchain
