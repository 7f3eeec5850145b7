// Reads a list or a name of unknown length from a call that fills the caller's buffer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "clrscope/result.h"
#include "clrscope/text.h"

namespace clrscope::clr {

inline constexpr std::uint32_t most_buffer_items = 1U << 24;

// Calls `fill(capacity, &count, items)` with ever larger buffers. Calls differ in how they say "too small": some fail
// (GetModuleInfo2), some succeed and count what there is (GetAssemblyInfo, metadata), and some succeed and count only
// what fitted (GetFunctionInfo2). So an answer is whole only when it leaves room to spare.
template <class Item, class Fill>
Status read_list(std::vector<Item>& items, Fill fill, std::uint32_t capacity = 8) {
    while (true) {
        items.resize(capacity);
        std::uint32_t count = 0;
        const HResult code = fill(capacity, &count, items.data());
        const bool is_cut = code == HResult::insufficient_buffer || code == HResult::truncation;
        if (failed(code) && !is_cut) return code;
        if (!is_cut && count < capacity) {
            items.resize(count);
            return ok;
        }
        if (std::max(count, capacity) >= most_buffer_items) return HResult::too_big;
        capacity = std::max(count + 1, capacity * 2);
    }
}

// The same for text that ends in a zero, whether or not the count includes it.
template <class Fill>
Status read_name(std::string& name, Fill fill) {
    std::vector<char16_t> units;
    return read_list(units, fill, 256).transform([&] {
        const std::u16string_view text(units.data(), units.size());
        name = to_utf8(text.substr(0, text.find(u'\0')));
    });
}

// `filled` is taken by reference, so it may be what the call in the first argument fills.
template <class Value>
Result<Value> filled_if(Status status, Value& filled) {
    if (!status) return status.error();
    return std::move(filled);
}

}  // namespace clrscope::clr
