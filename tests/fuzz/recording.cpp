// Fuzzes a whole recording file: its headers, checksums and compression.
#include <cstdlib>

#include "base/file.h"
#include "scratch_recording.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace clrscope;
    if (!write_file(fuzz::scratch_path(), text_of({data, size}))) std::abort();
    fuzz::analyse_scratch_recording();
    return 0;
}
