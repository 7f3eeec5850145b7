// Finds what the agent knows of a runtime's type or method. Finding is safe in a probe: it takes no lock.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "agent/published.h"

namespace clrscope::agent {

// An Entry has a `handle`, and lasts for good. So must the index, since nothing tells when a probe is done with it.
template <class Entry>
class HandleIndex {
public:
    HandleIndex() { table_.set(&tables_.emplace_back(1024)); }

    Entry* find(uintptr_t handle) const {
        Entry* entry = nullptr;
        slot_for(*table_.get(), handle, entry);
        return entry;
    }

    // These two are for one thread at a time. An entry replaces the one that has its handle.
    void put(Entry& entry) {
        if (++used_ > table_.get()->size() / 2) grow();
        Entry* replaced = nullptr;
        slot_for(*table_.get(), entry.handle, replaced).set(&entry);
        if (replaced) --used_;
    }

    void clear() {
        for (Published<Entry*>& slot : *table_.get()) slot.set(nullptr);
        used_ = 0;
    }

private:
    using Table = std::vector<Published<Entry*>>;

    static Published<Entry*>& slot_for(Table& table, uintptr_t handle, Entry*& entry) {
        constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const size_t mask = table.size() - 1;
        size_t index = (handle * golden_ratio >> 32) & mask;
        while ((entry = table[index].get()) && entry->handle != handle) index = (index + 1) & mask;
        return table[index];
    }

    void grow() {
        Table& larger = tables_.emplace_back(table_.get()->size() * 2);
        for (const Published<Entry*>& slot : *table_.get()) {
            Entry* none = nullptr;
            if (Entry* const entry = slot.get()) slot_for(larger, entry->handle, none).set(entry);
        }
        table_.set(&larger);
    }

    std::deque<Table> tables_;  // outgrown ones stay, and together are smaller than the last
    Published<Table*> table_;
    size_t used_ = 0;
};

}  // namespace clrscope::agent
