// Locates addresses in CoreCLR's JIT-compiled and precompiled code.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "agent/coreclr/il_places.h"
#include "agent/coreclr/loaded_image.h"
#include "agent/coreclr/methods.h"
#include "agent/unwind/code_source.h"
#include "agent/unwind/system.h"
#include "agent/unwind/unwind_info.h"

namespace clrscope::agent {

class ManagedCode final : public CodeSource {
public:
    ManagedCode(const Runtime& runtime, RuntimeEvents& events, Definitions& definitions, const OwnMemory& memory,
                unsigned runtime_version);
    ManagedCode(const ManagedCode&) = delete;
    ~ManagedCode() override;

    // Turns on the callbacks that this relies on, until it is destroyed.
    Status subscribe();

    std::optional<Located> locate(Address address, Position position) override;
    bool has_code_in_native_modules() const override { return loader_maps_precompiled_code(); }
    void take_unloaded(std::vector<AddressRange>& ranges) override;
    void forget_definitions() override;

private:
    struct CompiledMethod {
        AddressRange extent;
        FunctionVersion version;
        recording::Tier tier{};
        Address base = 0;
        std::vector<RuntimeFunction> parts;  // none if the runtime's version is unknown
    };

    struct Versions {
        std::vector<Address> starts;  // one for each tier
        Address nearest = 0;          // the last at or before the address asked about
    };

    std::optional<FunctionVersion> function_at(Address address);
    Versions versions_around(FunctionVersion function, Address address) const;
    const CompiledMethod& learn_compiled(FunctionVersion version, const Versions& versions,
                                         std::vector<RuntimeFunction> parts, Address address);
    recording::Tier tier_of(FunctionVersion of_il, const Versions& versions, size_t size);
    void add_il_places(const CompiledMethod& method, Address address, Position position, Located& located);
    Located locate_in(const CompiledMethod& method, Address address, Position position);
    std::optional<Located> locate_in(const PrecompiledImage& image, Address address, Position position);
    recording::FrameRecord frame_of(FunctionId function, recording::Tier tier, Address offset, Position position);

    Runtime runtime_;
    RuntimeEvents& events_;
    const OwnMemory& memory_;
    bool may_read_code_headers_;
    Methods methods_;
    IlPlaces il_places_;
    // By their ends. The runtime uses no precompiled code from an assembly that can be unloaded, so images stay.
    std::map<Address, CompiledMethod> compiled_;
    std::map<Address, PrecompiledImage> images_;
};

}  // namespace clrscope::agent
