// Finds an assembly's portable PDB, beside it or inside it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "recording/records.h"
#include "symbols/bundle.h"
#include "symbols/portable_pdb.h"

namespace clrscope::symbols {

constexpr size_t largest_pdb = size_t{512} << 20;

enum class PdbProblem : uint8_t { missing, of_another_build, not_portable, damaged, too_large };

struct IgnoredPdb {
    PdbProblem problem = PdbProblem::missing;
    std::string file;  // as the program sees it
    bool is_embedded = false;
};

using FoundPdb = tl::expected<PortablePdb, IgnoredPdb>;

// For the assemblies of one process.
class PdbSearch {
public:
    // A single-file app's assemblies are in its `executable`.
    explicit PdbSearch(FileView files = {}, const std::string& executable = {})
        : files_(std::move(files)), executable_(files_.path_inside(executable)) {}

    // Only one with the assembly's `pdb_id` will do. No more than `most_bytes` are read or unpacked for it.
    FoundPdb find(const recording::ModuleRecord& assembly, size_t most_bytes = largest_pdb);

private:
    FoundPdb find_beside(const recording::ModuleRecord& assembly, size_t most_bytes) const;
    FoundPdb find_inside(const recording::ModuleRecord& assembly, size_t most_bytes);

    FileView files_;
    std::string executable_;
    std::optional<std::map<std::string, BundledFile>> bundled_;
};

}  // namespace clrscope::symbols
