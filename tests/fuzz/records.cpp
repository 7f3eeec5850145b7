// Fuzzes the records inside a sound chunk, which changes to a file would never reach past its checksums.
#include <cstdlib>

#include "recording/writer.h"
#include "scratch_recording.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace clrscope;
    if (size == 0) return 0;
    if (!recording::Writer::open(fuzz::scratch_path()).value().write(0, {data, size})) std::abort();
    fuzz::analyse_scratch_recording();
    return 0;
}
