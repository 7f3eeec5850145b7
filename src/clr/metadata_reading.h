// The shapes in which the import slots give lists and blobs.
#pragma once

#include <vector>

#include "clr/metadata_call.h"
#include "clrscope/metadata_enum.h"

namespace clrscope::clr {

inline constexpr com::U32 token_batch = 64;

// Runs an Enum... slot to its end. `filter` is what the slot takes between the handle and the buffer.
template <class Item, class MetaData, class Slot, class... Filter>
Result<std::vector<Item>> enumerate_tokens(const MetaData& metadata, const MetaDataCall& call, Slot slot,
                                           Filter... filter) {
    MetaDataEnum enumeration(metadata);
    std::vector<Item> tokens;
    for (std::size_t filled = 0;;) {
        tokens.resize(filled + token_batch);
        com::U32 count = 0;
        const Status status = call.run(slot, enumeration.handle(), filter..., &tokens[filled], token_batch, &count);
        if (!status) return status.error();
        if (count == 0) {
            tokens.erase(tokens.end() - token_batch, tokens.end());
            return tokens;
        }
        filled += count;
    }
}

// The same where the filter needs no check.
template <class Item, class MetaData, class Interface, class Slot, class... Filter>
Result<std::vector<Item>> enumerate_tokens(const MetaData& metadata, Slot Interface::* slot, Filter... filter) {
    return enumerate_tokens<Item>(metadata, MetaDataCall(metadata), slot, filter...);
}

// The two out-parameters that give a blob.
struct RawBlob {
    const std::uint8_t* start = nullptr;
    com::U32 size = 0;

    Blob read() const { return {start, size}; }
};

// For a slot whose last two parameters are its one result.
template <class Slot, class... Arguments>
Result<Blob> get_blob(const MetaDataCall& call, Slot slot, Arguments... arguments) {
    RawBlob blob;
    const Status status = call.run(slot, arguments..., &blob.start, &blob.size);
    if (!status) return status.error();
    return blob.read();
}

}  // namespace clrscope::clr
