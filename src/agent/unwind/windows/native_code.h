// Locates addresses in the PE modules that the loader has mapped.
#pragma once

#include <array>
#include <map>

#include "agent/definitions.h"
#include "agent/unwind/code_source.h"
#include "agent/unwind/windows/native_module.h"

namespace clrscope::agent {

class NativeCode final : public CodeSource {
public:
    NativeCode(Definitions& definitions, const OwnMemory& memory);

    std::optional<Located> locate(Address address, Position position) override;
    bool is_safe_during_unloads() const override { return true; }
    void take_unloaded(std::vector<AddressRange>& ranges) override;
    void forget_definitions() override { by_base_.clear(); }

private:
    struct Known {
        NativeModule module;
        Id id = 0;
    };

    const Known* module_with_code_at(Address instruction);

    Definitions& definitions_;
    const OwnMemory& memory_;
    const std::array<Address, 3> thread_entries_;
    std::map<Address, Known> by_base_;
};

}  // namespace clrscope::agent
