// Remembers, for each address met on a stack, its frame and its unwind rule.
#pragma once

#include <algorithm>
#include <vector>

#include "agent/definitions.h"
#include "agent/flat_map.h"
#include "agent/unwind/code_source.h"
#include "agent/unwind/own_memory.h"

namespace clrscope::agent {

struct Site {
    Rule rule;
    Id frame = 0;
    Id method : 30 = 0;
    bool is_handler : 1 = false;
    bool is_owned : 1 = false;  // some source knew the address
    uint8_t inlined = 0;        // so many frames, numbered on from `frame`, are its callees
    uint32_t offset = 0;        // as in its FrameRecord
};

class CodeMap {
public:
    // `sources` are asked in order.
    CodeMap(Definitions& definitions, const OwnMemory& memory, std::vector<CodeSource*> sources)
        : definitions_(definitions), memory_(memory), sources_(std::move(sources)) {}

    Site site_at(Address address, Position position) {
        const Site* known = sites_.find(key_of(address, position));
        return known ? *known : learn(address, position);
    }

    // Only what follows a call is shown to a source, as a runtime may crash on
    // being asked about code that has never run.
    bool is_return_address(Address address);

    bool has_met_return_address(Address address) const {
        return sites_.find(key_of(address, Position::returned_to)) != nullptr;
    }

    // The unload gate keeps only the code of live frames. So while code is being unloaded, the runtime must not be
    // asked about the return addresses that ended calls have left behind.
    void set_unloading(bool is_unloading) { is_unloading_ = is_unloading; }
    void set_trying_leftovers(bool is_trying) { is_trying_leftovers_ = is_trying; }

    // Call before unwinding samples that were taken since the last call.
    void forget_unloaded_code();
    void forget_definitions();

    const OwnMemory& memory() const { return memory_; }

private:
    static uint64_t key_of(Address address, Position position) {
        constexpr Address beyond_any_code = ~Address{0} >> 2;
        return std::min(address, beyond_any_code) << 2 | (position == Position::interrupted ? 1 : 2);
    }
    Site learn(Address address, Position position);
    bool is_signal_return(Address address) const;

    Definitions& definitions_;
    const OwnMemory& memory_;
    std::vector<CodeSource*> sources_;
    bool is_unloading_ = false;
    bool is_trying_leftovers_ = false;
    FlatMap<Site> sites_{size_t{1} << 17};
};

}  // namespace clrscope::agent
