// An assembly on disk, with its types indexed by name.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "metadata/table_names.h"

namespace clrscope::callchain {

class Assembly {
public:
    // Keeps a copy of the image's metadata. Gives null for a file that is not managed at all.
    static Expected<std::unique_ptr<Assembly>> parse(Bytes image);
    Assembly(const Assembly&) = delete;

    const std::string& name() const { return name_; }
    const metadata::TableNames& names() const { return names_; }

    // The TypeDef token for a TypeName's levels.
    std::optional<uint32_t> find_type(std::span<const std::string> levels) const;
    // Outermost types: those that it defines, and those that it forwards.
    std::vector<std::string> type_names() const;
    // The assembly that an outermost type has moved to, with those nested in it.
    const std::string* forwarding_target(const std::string& type) const;

private:
    Assembly(std::vector<uint8_t> metadata, const metadata::Tables& tables, std::string name);

    std::vector<uint8_t> metadata_;
    metadata::TableNames names_;
    std::string name_;
    std::map<std::pair<uint32_t, std::string>, uint32_t> types_;  // by the enclosing type's row, or 0, and the name
    std::unordered_map<std::string, std::string> forwarded_;
};

}  // namespace clrscope::callchain
