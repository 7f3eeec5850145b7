// Locates addresses in .NET Framework's JIT-compiled code and NGen images.
#pragma once

#include <unordered_map>
#include <vector>

#include "agent/coreclr/methods.h"
#include "agent/unwind/code_source.h"

namespace clrscope::agent {

// The runtime says whose code an address is, and the system how to unwind it. Nothing private is read.
class FrameworkCode final : public CodeSource {
public:
    static bool knows_dynamic_methods(const Runtime& runtime) {
        return runtime.info_version() >= info_versions::net_framework_472;
    }

    FrameworkCode(const Runtime& runtime, RuntimeEvents& events, Definitions& definitions, const OwnMemory& memory);
    FrameworkCode(const FrameworkCode&) = delete;
    ~FrameworkCode() override;

    // Turns on the callbacks that this relies on, until it is destroyed.
    Status subscribe();

    std::optional<Located> locate(Address address, Position position) override;
    // Windows' loader maps NGen images.
    bool has_code_in_native_modules() const override { return true; }
    void take_unloaded(std::vector<AddressRange>& ranges) override;
    void forget_definitions() override;

private:
    struct MethodCode {
        std::vector<AddressRange> parts;  // NGen moves what seldom runs to a second one
        recording::Tier tier{};
    };

    std::optional<FunctionId> function_at(Address address);
    MethodCode& code_of(FunctionId function);
    Located locate_in(FunctionId function, Address address, Position position);
    std::optional<Located> locate_nameless(Address address);

    Runtime runtime_;
    RuntimeEvents& events_;
    const OwnMemory& memory_;
    Methods methods_;
    std::unordered_map<FunctionId, MethodCode> code_;
    std::vector<AddressRange> nameless_;
    uint64_t nameless_since_ns_ = 0;
};

}  // namespace clrscope::agent
