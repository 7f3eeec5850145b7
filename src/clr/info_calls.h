// The shapes that the calls of ICorProfilerInfo share.
#pragma once

#include <algorithm>
#include <exception>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

#include "clr/buffers.h"
#include "clrscope/com/info.h"
#include "clrscope/runtime.h"

namespace clrscope::clr {

// What a slot's last parameter points at.
template <class... Parameters>
using LastOut = std::remove_pointer_t<std::tuple_element_t<sizeof...(Parameters) - 1, std::tuple<Parameters...>>>;

// For a slot that ends in its one out-parameter.
template <class Info, class... Parameters, class... Arguments>
auto get_one(const Runtime& runtime, com::Method<Parameters...> Info::* slot, Arguments... arguments) {
    LastOut<Parameters...> value{};
    return filled_if(runtime.call(slot, arguments..., &value), value);
}

// For a slot that ends in a capacity, a count and the items.
template <class Info, class... Parameters, class... Arguments>
auto get_list(const Runtime& runtime, com::Method<Parameters...> Info::* slot, Arguments... arguments) {
    std::vector<LastOut<Parameters...>> list;
    const Status status = read_list(list, [&](com::U32 capacity, com::U32* count, auto* items) {
        return runtime.call(slot, arguments..., capacity, count, items);
    });
    return filled_if(status, list);
}

// For a slot that ends in an enumerator.
template <class Item, class Slot, class... Arguments>
Result<Enumerator<Item>> get_enumerator(const Runtime& runtime, Slot slot, Arguments... arguments) {
    return get_one(runtime, slot, arguments...).transform([]<class Interface>(com::ObjectOf<Interface>* opened) {
        static_assert(std::is_base_of_v<com::IEnumerator<Item>, Interface>);
        return Enumerator<Item>(ComPtr<com::IEnumerator<Item>>::adopt(opened));
    });
}

template <class Items>
com::U32 count_of(const Items& items) {
    return static_cast<com::U32>(items.size());
}

// The runtime reads through every type argument unchecked.
inline bool has_none(std::span<const ClassId> classes) { return std::ranges::count(classes, ClassId{}) != 0; }

// Carries a visitor through the runtime's frames, which no exception may cross.
template <class Item>
class Walk {
public:
    explicit Walk(FunctionRef<bool(Item)> visitor) : visitor_(visitor) {}

    // Whether to go on.
    static bool visit(void* state, Item item) noexcept {
        auto& walk = *static_cast<Walk*>(state);
        // A server GC goes on to its next heap whatever it was told.
        if (walk.is_over_) return false;
        walk.is_over_ = true;
        try {
            walk.is_over_ = !walk.visitor_(item);
        } catch (...) {
            walk.thrown_ = std::current_exception();
        }
        return !walk.is_over_;
    }

    Status finish(HResult code) const {
        if (thrown_) std::rethrow_exception(thrown_);
        return code;
    }

private:
    FunctionRef<bool(Item)> visitor_;
    bool is_over_ = false;
    std::exception_ptr thrown_;
};

}  // namespace clrscope::clr
