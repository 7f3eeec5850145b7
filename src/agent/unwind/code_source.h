// What the unwinder asks of each owner of machine code: the loader's modules, and a runtime's adapter.
#pragma once

#include <optional>
#include <vector>

#include "agent/unwind/snapshot.h"
#include "recording/records.h"

namespace clrscope::agent {

// Whether an address is where a thread was interrupted, or one that it will return to.
enum class Position : uint8_t { interrupted, returned_to };

struct Located {
    Rule rule;
    recording::FrameRecord frame;
    bool is_handler = false;  // a catch, filter or finally block, which has a frame apart from its method's
    std::vector<recording::FrameRecord> inlined;  // each is called by the one before it, and the first by `frame`
};

class CodeSource {
public:
    virtual ~CodeSource() = default;

    virtual std::optional<Located> locate(Address address, Position position) = 0;
    // If so it is asked before the loader's modules are.
    virtual bool has_code_in_native_modules() const { return false; }
    virtual bool is_safe_during_unloads() const { return false; }
    // Adds the code that has gone away since the last call, and whose addresses may now mean something else.
    virtual void take_unloaded(std::vector<AddressRange>& ranges) = 0;
    // Modules and methods are about to be numbered from 1 again.
    virtual void forget_definitions() = 0;
};

}  // namespace clrscope::agent
