// Writes call chains as the JSON that crossgen2 reads.
#pragma once

#include <string>

#include "callchain/chains.h"
#include "formats/line_writer.h"

namespace clrscope::callchain {

// The least power of ten that brings the sum of all counts within signed 32 bits. With --map, crossgen2 adds them up,
// and ends with an exception if that overflows.
uint64_t divisor_of(const Chains& chains);

// Counts are divided by that and rounded up, so that no edge becomes 0.
Expected<> write_chains(const Chains& chains, formats::LineWriter output);
// A failure leaves what `path` held.
Expected<> save_chains(const Chains& chains, const std::string& path);

}  // namespace clrscope::callchain
