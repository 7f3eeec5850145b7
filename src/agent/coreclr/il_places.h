// Tells which methods, and where in their IL, an instruction of CoreCLR's code belongs to.
#pragma once

#include <map>
#include <vector>

#include "agent/coreclr/debug_info.h"
#include "agent/coreclr/loaded_image.h"
#include "agent/coreclr/methods.h"
#include "agent/coreclr/statement_owners.h"
#include "clrscope/runtime.h"

namespace clrscope::agent {

struct IlPlace {
    FunctionId function{};
    uint32_t il_place = 0;
};

// GetILToNativeMapping3 starts the runtime's debugger, takes its locks, and leaves a copy of each map in it for good.
// So that is asked only where the runtime's own data cannot be read, or is of IL that a profiler has rewritten.
class IlPlaces {
public:
    IlPlaces(const Runtime& runtime, const OwnMemory& memory, Definitions& definitions, Methods& methods,
             unsigned runtime_version)
        : runtime_(runtime),
          memory_(memory),
          definitions_(definitions),
          methods_(methods),
          runtime_version_(runtime_version) {}

    // The compiled method, and then each that is inlined into the one before.
    std::vector<IlPlace> in_compiled(FunctionVersion method, Address start, uint32_t offset, bool is_call,
                                     bool is_optimised);
    // Such code does not say what was inlined.
    uint32_t in_precompiled(const PrecompiledImage& image, Address start, uint32_t offset);

    void forget(Address start) { codes_.erase(start); }
    void forget();

private:
    struct Code {
        std::vector<IlBoundary> boundaries;
        bool is_rewritten = false;
        std::vector<Inlinee> methods;  // none for unoptimised code that inlines nothing
        StatementOwners owners;
    };

    Code read_compiled(FunctionVersion method, Address start, bool is_optimised);
    std::vector<IlBoundary> read_precompiled(const PrecompiledImage& image, Address start);
    std::vector<IlBoundary> boundaries_from_runtime(Address start) const;
    const Code& keep(Address start, Code code);

    Runtime runtime_;
    const OwnMemory& memory_;
    Definitions& definitions_;
    Methods& methods_;
    unsigned runtime_version_;
    std::map<Address, Code> codes_;  // by their starts
    size_t kept_entries_ = 0;
    bool has_noted_fallback_ = false;
    std::map<Address, std::optional<Address>> debug_indexes_;  // by their images' starts
};

}  // namespace clrscope::agent
