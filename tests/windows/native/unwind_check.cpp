// Compares the agent's unwind rules with the system's own unwinder, for every function of the DLLs that it is given.
#include <windows.h>

#include <cstdio>
#include <vector>

#include "agent/unwind/windows/native_function.h"

namespace {

using namespace clrscope::agent;

struct Tally {
    size_t compared = 0;
    size_t chained = 0;
    size_t without_rule = 0;
    size_t wrong = 0;
};

// Each word of the stack holds its own address, so a restored register tells where it was saved.
class MarkedStack {
public:
    MarkedStack() {
        for (Address& word : words_) word = reinterpret_cast<Address>(&word);
    }

    Address at(size_t index) const { return words_[index]; }

private:
    std::vector<Address> words_ = std::vector<Address>(size_t{1} << 19);
};

bool agrees_with_system(const Rule& rule, Address base, RuntimeFunction part, Address instruction) {
    static const MarkedStack stack;
    CONTEXT before{};
    before.Rip = instruction;
    before.Rsp = stack.at(1000);
    before.Rbp = stack.at(100'000);
    before.Rbx = 1;
    CONTEXT after = before;
    void* handler_data = nullptr;
    DWORD64 frame = 0;
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, instruction, reinterpret_cast<RUNTIME_FUNCTION*>(&part), &after,
                     &handler_data, &frame, nullptr);

    const Address frame_address = (rule.base == rbp ? before.Rbp : before.Rsp) + rule.offset;
    const auto restored = [&](int32_t saved, Address old) {
        return saved != 0 ? frame_address + Rule::offset_of_slot(saved) : old;
    };
    return after.Rip == frame_address - 8 && after.Rbp == restored(rule.saved_rbp, before.Rbp) &&
           after.Rbx == restored(rule.saved_rbx, before.Rbx);
}

// At the end of each part's prolog, where an instruction is known to begin.
Tally compare(const OwnMemory& memory, const NativeModule& module, size_t stride) {
    const Address base = module.extent.begin;
    Tally tally;
    for (size_t index = 0; index < module.functions.size(); index += stride) {
        const RuntimeFunction part = module.functions[index];
        const Address instruction = base + part.begin + reinterpret_cast<const uint8_t*>(base + part.unwind_info)[1];
        // To the system, any jump out of a part is a tail call.
        const uint8_t opcode = *reinterpret_cast<const uint8_t*>(instruction);
        if (instruction >= base + part.end || opcode == 0xe9 || opcode == 0xeb) continue;
        const auto [start, rule] = native_function_at(memory, module, instruction, Position::interrupted);
        ++tally.compared;
        if (start != base + part.begin) ++tally.chained;
        if (rule.kind == Rule::Kind::absent) {
            ++tally.without_rule;
        } else if (!agrees_with_system(rule, base, part, instruction)) {
            ++tally.wrong;
            std::fprintf(stderr, "they differ at %zx\n", static_cast<size_t>(instruction - base));
        }
    }
    return tally;
}

}  // namespace

// unwind-check DLL STRIDE
int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): that fails the test, as it should
    if (count != 3) return 2;
    const OwnMemory memory;
    const auto base = reinterpret_cast<Address>(LoadLibraryExA(arguments[1], nullptr, DONT_RESOLVE_DLL_REFERENCES));
    const auto module = NativeModule::read(memory, base);
    if (!module) return 1;
    const Tally tally = compare(memory, *module, std::strtoul(arguments[2], nullptr, 10));
    std::printf(R"({"compared": %zu, "chained": %zu, "without_rule": %zu, "wrong": %zu})", tally.compared,
                tally.chained, tally.without_rule, tally.wrong);
}
