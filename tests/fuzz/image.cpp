// Fuzzes the PE reader, in both layouts, and the index of an assembly's types.
#include "callchain/assembly.h"
#include "metadata/pe_image.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace clrscope;
    const Bytes file(data, size);
    for (const auto layout : {metadata::Layout::flat, metadata::Layout::mapped}) {
        image_size(file, layout);
        const auto image = metadata::PeImage::parse(file, layout);
        if (!image) continue;
        image->pdb_id();
        // Reading each part shows the sanitizer one that reaches outside the file.
        hex_of(image->embedded_pdb());
        hex_of(image->metadata().value_or(Bytes{}));
        hex_of(image->at(image->directory(metadata::Directory::exceptions)).value_or(Bytes{}));
    }
    callchain::Assembly::parse(file);
    return 0;
}
