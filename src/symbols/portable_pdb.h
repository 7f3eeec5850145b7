// An assembly's portable PDB, from beside it or from inside it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "metadata/tables.h"

namespace clrscope::symbols {

class PortablePdb {
public:
    // Nothing, unless there is one with this id, as PeImage::pdb_id gives it.
    static std::optional<PortablePdb> of_assembly(const std::string& path, const std::string& id);

    // By their numbers in the IL. A compiler's own have no name.
    std::map<uint32_t, std::string> local_names(uint32_t method_token) const;

private:
    PortablePdb(std::unique_ptr<std::string> bytes, const metadata::Tables& tables)
        : bytes_(std::move(bytes)), tables_(tables) {}

    static std::optional<PortablePdb> parse(std::string bytes, const std::string& id);

    std::unique_ptr<std::string> bytes_;
    metadata::Tables tables_;
};

}  // namespace clrscope::symbols
