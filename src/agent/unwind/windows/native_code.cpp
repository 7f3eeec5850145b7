// Locates addresses in the PE modules that the loader has mapped.
#include "agent/unwind/windows/native_code.h"

#include <algorithm>

#include "agent/unwind/windows/native_function.h"
#include "agent/unwind/windows/regions.h"
#include "base/windows/handle.h"

namespace clrscope::agent {
namespace {

Address start_in_ntdll(const char* name) { return reinterpret_cast<Address>(system_function<void()>(L"ntdll", name)); }

}  // namespace

// A new thread passes through the loader first.
NativeCode::NativeCode(Definitions& definitions, const OwnMemory& memory)
    : definitions_(definitions),
      memory_(memory),
      thread_entries_{start_in_ntdll("RtlUserThreadStart"), start_in_ntdll("RtlUserFiberStart"),
                      start_in_ntdll("LdrInitializeThunk")} {}

std::optional<Located> NativeCode::locate(Address address, Position position) {
    // After a call that never returns, the return address is already in the next function.
    const Address instruction = position == Position::returned_to ? address - 1 : address;
    const Known* const known = module_with_code_at(instruction);
    if (!known) return std::nullopt;
    auto [start, rule] = native_function_at(memory_, known->module, instruction, position);
    // The runtime was asked first, and what it does not know of its own images is their thunks.
    if (known->module.is_precompiled) return Located{rule, {recording::FrameKind::stub}};
    if (std::ranges::count(thread_entries_, start) != 0) rule = {Rule::Kind::outermost};
    return Located{.rule = rule,
                   .frame = {.what = recording::FrameKind::native,
                             .module = known->id,
                             .function = start - known->module.extent.begin,
                             .offset = static_cast<uint32_t>(instruction - std::min(instruction, start))}};
}

const NativeCode::Known* NativeCode::module_with_code_at(Address instruction) {
    constexpr DWORD executable = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
    const MEMORY_BASIC_INFORMATION region = region_at(instruction);
    if (region.State != MEM_COMMIT || region.Type != MEM_IMAGE || (region.Protect & executable) == 0) return nullptr;
    const auto base = reinterpret_cast<Address>(region.AllocationBase);
    if (const auto known = by_base_.find(base); known != by_base_.end()) return &known->second;

    auto module = NativeModule::read(memory_, base);
    if (!module) return nullptr;
    const Id id = module->is_precompiled ? 0 : definitions_.define(module->record);
    return &by_base_.emplace(base, Known{std::move(*module), id}).first->second;
}

// The loader could tell of unloads, but it would call the agent under its lock, on the program's threads.
void NativeCode::take_unloaded(std::vector<AddressRange>& ranges) {
    std::erase_if(by_base_, [&](const auto& entry) {
        const NativeModule& module = entry.second.module;
        const bool is_gone = !module.is_still_loaded(memory_);
        if (is_gone) ranges.push_back(module.extent);
        return is_gone;
    });
}

}  // namespace clrscope::agent
