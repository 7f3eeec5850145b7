// The methods that have had probes, by the id that those pass. Probes can outlive a trace, so ids last for good.
#pragma once

#include <memory>
#include <optional>

#include "agent/tracing/forest.h"
#include "recording/records.h"

namespace clrscope::agent {

struct TracedMethod {
    std::shared_ptr<const recording::ModuleRecord> module;  // null for a dynamic method
    uint32_t token = 0;
    metadata::MethodDescription description;
};

constexpr size_t most_dynamic_names = 100'000;

// The same method, or a dynamic method of the same name, gets the same id. None past `most_dynamic_names`.
std::optional<MethodId> add_traced_method(TracedMethod method);
// Null for an id that was never given.
const TracedMethod* traced_method(MethodId id);

}  // namespace clrscope::agent
