// Locates addresses in the ELF modules that the loader has mapped.
#pragma once

#include <link.h>

#include <string>
#include <vector>

#include "agent/definitions.h"
#include "agent/unwind/code_source.h"

namespace clrscope::agent {

class NativeCode final : public CodeSource {
public:
    explicit NativeCode(Definitions& definitions) : definitions_(definitions) {}

    std::optional<Located> locate(Address address, Position position) override;
    bool is_safe_during_unloads() const override { return true; }
    void take_unloaded(std::vector<AddressRange>& ranges) override;
    void forget_definitions() override { modules_.clear(); }

private:
    struct Module {
        Address bias = 0;
        std::string loader_name;
        AddressRange extent;
        Id id = 0;

        bool is(const dl_phdr_info& loaded) const;
    };

    Id module_id(const dl_phdr_info& loaded);

    Definitions& definitions_;
    std::vector<Module> modules_;
    uint64_t unloads_seen_ = 0;
};

}  // namespace clrscope::agent
