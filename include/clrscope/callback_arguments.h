// The objects that the runtime hands to callbacks.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "clrscope/com_ptr.h"
#include "clrscope/profiling_types.h"

namespace clrscope {

namespace com {
struct ICorProfilerAssemblyReferenceProvider;
struct ICorProfilerFunctionControl;
}  // namespace com

// Says how a method is to be compiled again. It has effect only during get_rejit_parameters.
class FunctionControl {
public:
    explicit FunctionControl(ComPtr<com::ICorProfilerFunctionControl> control) : control_(std::move(control)) {}
    const ComPtr<com::ICorProfilerFunctionControl>& raw() const { return control_; }

    Status set_codegen_flags(CodegenFlags flags) const;
    // The runtime copies the body and the map.
    Status set_il_function_body(Blob body) const;
    Status set_il_instrumented_code_map(std::span<const IlMapEntry> map) const;

private:
    ComPtr<com::ICorProfilerFunctionControl> control_;
};

// Takes the references that a profiler will add to an assembly, during get_assembly_references.
class AssemblyReferenceProvider {
public:
    explicit AssemblyReferenceProvider(ComPtr<com::ICorProfilerAssemblyReferenceProvider> provider)
        : provider_(std::move(provider)) {}
    const ComPtr<com::ICorProfilerAssemblyReferenceProvider>& raw() const { return provider_; }

private:
    ComPtr<com::ICorProfilerAssemblyReferenceProvider> provider_;
};

// An event of an EventPipe session that the profiler started.
struct DeliveredEvent {
    EventPipeProviderId provider{};
    std::uint32_t id = 0;
    std::uint32_t version = 0;
    Blob metadata;
    Blob data;
    const Guid* activity_id = nullptr;          // may be null
    const Guid* related_activity_id = nullptr;  // may be null
    ThreadId thread{};
    std::span<const Address> stack;
};

}  // namespace clrscope
