// Tells unoptimised from optimised JIT code. The runtime has no call for it, and tells nobody who attaches late.
#include "agent/coreclr/tier.h"

#include "agent/unwind/byte_cursor.h"

namespace clrscope::agent {

recording::Tier tier_of(const OwnMemory& memory, FunctionId /*function*/, Address start,
                        std::span<const Address> versions) {
    const auto prolog = memory.read<std::array<uint8_t, 4>>(start).value_or(std::array<uint8_t, 4>{});
    ByteCursor in(prolog);
    const bool saves_only_rbp = in.skip({0x55}) && in.skip({0x48});
    return saves_only_rbp && start == versions.front() ? recording::Tier::unoptimised : recording::Tier::optimised;
}

}  // namespace clrscope::agent
