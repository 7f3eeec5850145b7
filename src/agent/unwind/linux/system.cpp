// What unwinding needs from Linux.
#include "agent/unwind/system.h"

#include <cstdlib>

#include "agent/unwind/linux/context.h"
#include "agent/unwind/linux/native_code.h"
#include "agent/unwind/registered_code.h"
#include "base/process.h"

namespace clrscope::agent {

std::unique_ptr<CodeSource> open_native_code(Definitions& definitions, const OwnMemory& /*memory*/) {
    return std::make_unique<NativeCode>(definitions);
}

bool loader_maps_precompiled_code() { return false; }

std::optional<Registers> interrupted_registers(const Snapshot& snapshot, const Registers& frame, const Rule& /*rule*/) {
    const Address saved = frame[stack_register] + context_in_signal_frame;
    Registers interrupted{};
    for (size_t each = 0; each < register_count; ++each) {
        const auto word = snapshot.word_at(saved + context_offsets[each]);
        if (!word) return std::nullopt;
        interrupted[each] = *word;
    }
    return interrupted;
}

std::vector<Address> mapping_starts_up_to(Address address) {
    const std::string maps = read_file("/proc/self/maps").value_or("");
    std::vector<Address> starts;
    for (size_t line = 0; line < maps.size(); line = std::min(maps.find('\n', line), maps.size()) + 1) {
        const Address start = std::strtoull(&maps[line], nullptr, 16);
        if (start > address) break;
        starts.push_back(start);
    }
    return starts;
}

std::optional<RegisteredFunction> registered_function_at(Address /*address*/) { return std::nullopt; }

}  // namespace clrscope::agent
