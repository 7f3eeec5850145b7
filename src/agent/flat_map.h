// A hash table of bounded size for the lookups that every frame of every sample makes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace clrscope::agent {

// It is a cache: when it would outgrow `most_slots` it starts again, empty. Key 0 is reserved.
template <class Value>
class FlatMap {
public:
    explicit FlatMap(size_t most_slots) : most_slots_(most_slots) { reset(std::min<size_t>(most_slots, 1024)); }

    const Value* find(uint64_t key) const {
        const Slot& slot = slots_[index_of(key)];
        return slot.key == key ? &slot.value : nullptr;
    }

    // `key` must be absent.
    void insert(uint64_t key, const Value& value) {
        if (used_ >= slots_.size() / 4 * 3) {
            const bool can_grow = slots_.size() < most_slots_;
            if (can_grow) rebuild(slots_.size() * 2, [](uint64_t, const Value&) { return false; });
            if (!can_grow) reset(slots_.size());
        }
        place({key, value});
    }

    void clear() { reset(slots_.size()); }

    template <class Predicate>
    void erase_if(Predicate is_unwanted) {
        rebuild(slots_.size(), is_unwanted);
    }

private:
    struct Slot {
        uint64_t key = 0;
        Value value{};
    };

    size_t index_of(uint64_t key) const {
        constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        size_t index = key * golden_ratio >> shift_;
        while (slots_[index].key != key && slots_[index].key != 0) index = (index + 1) & (slots_.size() - 1);
        return index;
    }

    void place(const Slot& slot) {
        slots_[index_of(slot.key)] = slot;
        ++used_;
    }

    void reset(size_t size) {
        slots_.assign(size, Slot{});
        shift_ = 64 - std::countr_zero(size);
        used_ = 0;
    }

    template <class Predicate>
    void rebuild(size_t size, Predicate is_unwanted) {
        const std::vector<Slot> old = std::exchange(slots_, {});
        reset(size);
        for (const Slot& slot : old) {
            if (slot.key != 0 && !is_unwanted(slot.key, slot.value)) place(slot);
        }
    }

    std::vector<Slot> slots_;
    size_t most_slots_;
    size_t used_ = 0;
    int shift_ = 0;
};

}  // namespace clrscope::agent
