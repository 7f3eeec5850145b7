// The unwind entries and debug information of JIT-compiled code, which only the runtime's private code header lists.
#include "agent/coreclr/code_header.h"

#include <algorithm>

namespace clrscope::agent {
namespace {

// Offsets in RealCodeHeader, as .NET 10 publishes them in its contract descriptor.
constexpr Address method_offset = 24;
constexpr Address count_offset = 32;
constexpr Address entries_offset = 36;
// That descriptor leaves it out.
constexpr Address debug_info_offset = 0;

constexpr uint32_t most_entries = 65536;

}  // namespace

std::optional<std::vector<RuntimeFunction>> read_code_header(const OwnMemory& memory, Address start,
                                                             FunctionId function) {
    const auto header = memory.read<Address>(start - sizeof(Address));
    if (!header || memory.read<FunctionId>(*header + method_offset) != function) return std::nullopt;
    const uint32_t count = memory.read<uint32_t>(*header + count_offset).value_or(0);
    if (count == 0 || count > most_entries) return std::nullopt;

    std::vector<RuntimeFunction> entries;
    for (size_t each = 0; each < count; ++each) {
        const auto listed = memory.read<FunctionEntry>(*header + entries_offset + each * sizeof(FunctionEntry));
        if (!listed) return std::nullopt;
        const Address base = start - (entries.empty() ? listed->front() : entries.front().begin);
        const auto entry = read_function(memory, base, *listed);
        if (!entry || entry->begin >= entry->end || (!entries.empty() && entry->begin < entries.back().end))
            return std::nullopt;
        entries.push_back(*entry);
    }
    return entries;
}

std::optional<Address> debug_info_of_code(const OwnMemory& memory, Address start) {
    const auto header = memory.read<Address>(start - sizeof(Address));
    return header ? memory.read<Address>(*header + debug_info_offset) : std::nullopt;
}

}  // namespace clrscope::agent
