// The whole unwinder, set up so that a test sees the address of each frame.
#pragma once

#include <map>
#include <ostream>

#include "agent/unwind/linux/native_code.h"
#include "agent/unwind/unwinder.h"
#include "agent/written_records.h"

namespace clrscope::agent {

using Addresses = std::vector<Address>;

inline void PrintTo(const Rule& rule, std::ostream* out) {
    *out << "kind " << static_cast<int>(rule.kind) << ", register " << int{rule.base} << " + " << rule.offset << " + "
         << int{rule.addend} << ", rbp at " << rule.saved_rbp << ", rbx at " << rule.saved_rbx;
}

inline Rule direct_rule(Register base, int32_t offset, int32_t saved_rbp = 0, int32_t saved_rbx = 0) {
    return {.kind = Rule::Kind::direct, .base = base, .offset = offset, .saved_rbp = saved_rbp, .saved_rbx = saved_rbx};
}

struct Trace {
    Unwound end;
    Addresses addresses;  // 0 for a frame that no source knew
};

class TracedUnwinder : public CodeSource {
public:
    std::optional<Located> locate(Address address, Position position) override {
        asked.push_back(address);
        const auto generated = generated_code.find(address);
        auto located = generated != generated_code.end() ? generated->second : native.locate(address, position);
        if (located) located->frame = {recording::FrameKind::native, located->frame.method, {}, module_, address};
        return located;
    }

    void take_unloaded(std::vector<AddressRange>& ranges) override { native.take_unloaded(ranges); }
    void forget_definitions() override { native.forget_definitions(); }

    Trace trace(const Snapshot& snapshot) {
        Trace result{unwind(snapshot, code, frames)};
        const auto& defined = written.all<recording::FrameRecord>();
        for (const Id frame : frames) result.addresses.push_back(defined.at(frame - 1).function);
        return result;
    }

    recording::FrameRecord frame(Id id) { return written.all<recording::FrameRecord>().at(id - 1); }

    std::map<Address, Located> generated_code;
    Addresses asked;
    std::vector<Id> frames;
    WrittenRecords written;
    Definitions definitions{written.encoder};
    OwnMemory memory = OwnMemory::open().value();
    NativeCode native{definitions};
    CodeMap code{definitions, memory, {this}};

private:
    Id module_ = definitions.define(recording::ModuleRecord{});
};

}  // namespace clrscope::agent
