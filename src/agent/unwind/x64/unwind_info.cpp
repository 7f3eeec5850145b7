// The Windows x64 unwind tables, which managed code has on every system.
#include "agent/unwind/unwind_info.h"

#include <algorithm>

#include "agent/unwind/byte_cursor.h"
#include "agent/unwind/instructions.h"
#include "agent/unwind/x64/function_table.h"

namespace clrscope::agent {
namespace {

// UWOP_*. The last is the .NET runtime's own, for a frame pointer more than 240 bytes above the stack pointer.
enum class UnwindOperation : uint8_t {
    push = 0,
    allocate_large = 1,
    allocate_small = 2,
    set_frame_pointer = 3,
    save = 4,
    save_far = 5,
    epilog = 6,  // version 2 says where they are, but their code is read all the same
    save_vector = 8,
    save_vector_far = 9,
    push_machine_frame = 10,
    set_frame_pointer_large = 11,
};

struct UnwindInfoHeader {
    uint8_t version_and_flags;
    uint8_t prolog_size;
    uint8_t code_count;
    uint8_t frame_register_and_offset;
};

constexpr uint8_t chained_flag = 4 << 3;
constexpr size_t longest_chain = 32;
// Windows numbers the registers as the instruction set does.
constexpr uint8_t windows_rbx = 3;
constexpr uint8_t windows_rbp = 5;

uint32_t take_operand(ByteCursor& codes, UnwindOperation operation, uint8_t detail) {
    switch (operation) {
        case UnwindOperation::push:
        case UnwindOperation::epilog:
        case UnwindOperation::push_machine_frame:
        case UnwindOperation::set_frame_pointer: return 0;
        case UnwindOperation::allocate_small: return detail * 8 + 8;
        case UnwindOperation::allocate_large: return detail == 0 ? codes.take<uint16_t>() * 8 : codes.take<uint32_t>();
        case UnwindOperation::save:
        case UnwindOperation::save_vector: return codes.take<uint16_t>() * 8;
        case UnwindOperation::save_far:
        case UnwindOperation::save_vector_far: return codes.take<uint32_t>();
        case UnwindOperation::set_frame_pointer_large: return codes.take<uint32_t>() * 16;
    }
    codes.fail();
    return 0;
}

// Undoes a prolog, last instruction first. Positions count up from the stack pointer at its end.
class UndoneProlog {
public:
    // Takes the instructions that end by `offset`. Returns false if `info` is not understood.
    bool undo(Bytes info, uint32_t offset) {
        ByteCursor in(info);
        const auto header = in.take<UnwindInfoHeader>();
        ByteCursor codes(in.take_bytes(header.code_count * size_t{2}));
        const int version = header.version_and_flags & 7;
        if (in.failed() || (version != 1 && version != 2)) return false;

        const int64_t start = position_;
        while (!codes.empty()) {
            const auto done_at = codes.take<uint8_t>();
            const auto packed = codes.take<uint8_t>();
            const auto operation = static_cast<UnwindOperation>(packed & 15);
            const uint8_t detail = packed >> 4;
            const uint32_t operand = take_operand(codes, operation, detail);
            if (operation == UnwindOperation::epilog && version == 1) return false;
            if (done_at > offset) continue;
            switch (operation) {
                case UnwindOperation::push: saved_at_[detail] = std::exchange(position_, position_ + 8); break;
                case UnwindOperation::allocate_small:
                case UnwindOperation::allocate_large: position_ += operand; break;
                case UnwindOperation::save:
                case UnwindOperation::save_far: saved_at_[detail] = start + operand; break;
                case UnwindOperation::set_frame_pointer:
                case UnwindOperation::set_frame_pointer_large:
                    if ((header.frame_register_and_offset & 15) != windows_rbp) return false;
                    frame_pointer_at_ = position_ + (operation == UnwindOperation::set_frame_pointer
                                                         ? header.frame_register_and_offset & 0xf0
                                                         : operand);
                    break;
                case UnwindOperation::push_machine_frame:
                    position_ += detail != 0 ? 8 : 0;  // an error code
                    is_machine_frame_ = true;
                    break;
                default: break;
            }
        }
        return !codes.failed();
    }

    // A machine frame begins as a call's does, with the address to return to.
    Rule rule() const {
        const int64_t frame_address = position_ + 8;
        const auto slot_of = [&](uint8_t which) {
            if (saved_at_[which] == frame_address) return Rule::at_frame_address;
            return static_cast<int32_t>(saved_at_[which].value_or(frame_address) - frame_address);
        };
        return {.kind = is_machine_frame_ ? Rule::Kind::signal_frame : Rule::Kind::direct,
                .base = frame_pointer_at_ ? rbp : rsp,
                .offset = static_cast<int32_t>(frame_address - frame_pointer_at_.value_or(0)),
                .saved_rbp = slot_of(windows_rbp),
                .saved_rbx = slot_of(windows_rbx)};
    }

private:
    int64_t position_ = 0;
    std::optional<int64_t> frame_pointer_at_;
    std::array<std::optional<int64_t>, 16> saved_at_;
    bool is_machine_frame_ = false;
};

bool is_chained(uint8_t version_and_flags) { return (version_and_flags & chained_flag) != 0; }

// The entry that a chained one continues follows its codes, which are padded to an even number.
std::optional<RuntimeFunction> chained_entry(const OwnMemory& memory, Address info, UnwindInfoHeader header) {
    return memory.read<RuntimeFunction>(info + sizeof header + (header.code_count + size_t{1}) / 2 * 4);
}

}  // namespace

Rule unwind_info_rule(Bytes info, uint32_t offset) {
    UndoneProlog prolog;
    return prolog.undo(info, offset) && !is_chained(info.front()) ? prolog.rule() : Rule{};
}

Rule table_rule_at(const OwnMemory& memory, Address base, const RuntimeFunction& function, Address instruction) {
    std::array<uint8_t, sizeof(UnwindInfoHeader) + size_t{2} * 255> buffer;
    UndoneProlog prolog;
    auto offset = static_cast<uint32_t>(instruction - (base + function.begin));
    std::optional<RuntimeFunction> entry = function;
    for (size_t links = 0; entry && links < longest_chain; ++links, offset = ~uint32_t{0}) {
        const Address place = base + entry->unwind_info;
        const auto header = memory.read<UnwindInfoHeader>(place);
        if (!header) return {};
        const std::span info(buffer.data(), sizeof *header + size_t{2} * header->code_count);
        if (!memory.read(place, info) || !prolog.undo(info, offset)) return {};
        if (!is_chained(header->version_and_flags)) return prolog.rule();
        entry = chained_entry(memory, place, *header);
    }
    return {};
}

RuntimeFunction first_part_of(const OwnMemory& memory, Address base, RuntimeFunction part) {
    for (size_t links = 0; links < longest_chain; ++links) {
        const auto header = memory.read<UnwindInfoHeader>(base + part.unwind_info);
        if (!header || !is_chained(header->version_and_flags)) break;
        part = chained_entry(memory, base + part.unwind_info, *header).value_or(part);
    }
    return part;
}

Rule managed_rule_at(const OwnMemory& memory, Address base, const RuntimeFunction& function, AddressRange method,
                     Address instruction) {
    std::array<uint8_t, longest_epilog> buffer;
    const std::span code(buffer.data(), std::min<size_t>(buffer.size(), base + function.end - instruction));
    if (!memory.read(instruction, code)) return {};
    if (const auto rule = epilog_rule(code, instruction, method)) return *rule;
    return table_rule_at(memory, base, function, instruction);
}

}  // namespace clrscope::agent
