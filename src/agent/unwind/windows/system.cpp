// What unwinding needs from Windows.
#include "agent/unwind/system.h"

#include <algorithm>

#include "agent/unwind/registered_code.h"
#include "agent/unwind/windows/native_code.h"
#include "agent/unwind/windows/regions.h"

namespace clrscope::agent {

std::unique_ptr<CodeSource> open_native_code(Definitions& definitions, const OwnMemory& memory) {
    return std::make_unique<NativeCode>(definitions, memory);
}

bool loader_maps_precompiled_code() { return true; }

// A DLL is one allocation. An image in a single-file bundle can be several in a row, one for each section.
std::vector<Address> mapping_starts_up_to(Address address) {
    constexpr size_t most_mappings = 16;
    std::vector<Address> starts;
    while (starts.size() < most_mappings) {
        const MEMORY_BASIC_INFORMATION region = region_at(address);
        if (region.State == MEM_FREE || !region.AllocationBase) break;
        starts.push_back(reinterpret_cast<Address>(region.AllocationBase));
        if (region.Type == MEM_IMAGE) break;
        address = starts.back() - 1;
    }
    std::ranges::reverse(starts);
    return starts;
}

std::optional<RegisteredFunction> registered_function_at(Address address) {
    DWORD64 base = 0;
    const auto* const listed = RtlLookupFunctionEntry(address, &base, nullptr);
    // Nothing keeps the table from being unloaded.
    const OwnMemory memory;
    const auto entry = listed ? memory.read<FunctionEntry>(reinterpret_cast<Address>(listed)) : std::nullopt;
    const auto part = entry ? read_function(memory, base, *entry) : std::nullopt;
    if (!part || !AddressRange{base + part->begin, base + part->end}.contains(address)) return std::nullopt;
    return RegisteredFunction{base, *part};
}

}  // namespace clrscope::agent
