// The types that a watch has met. Finding one is safe in a probe.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "agent/handle_index.h"
#include "agent/values/value_type.h"

namespace clrscope::agent {

// A type is never freed. Learning it again gives the same object, so repeated watches add no memory.
class KnownTypes {
public:
    const ValueType* find(TypeHandle handle) const { return index_.find(handle); }
    // Past the limit, new types stay unread.
    bool is_full() const { return is_full_.load(std::memory_order_relaxed); }
    // Changes whenever handles are forgotten.
    uint64_t epoch() const { return epoch_; }

    // One with a handle can be found from then on.
    const ValueType& add(ValueType type);
    const ValueType& by_ref_to(const ValueType& target);
    // The runtime reuses the handles of what it unloads.
    void forget_handles();

private:
    std::mutex mutex_;
    std::set<ValueType> types_;
    HandleIndex<const ValueType> index_;
    size_t refusals_ = 0;
    std::atomic<bool> is_full_ = false;
    std::atomic<uint64_t> epoch_ = 0;
};

KnownTypes& known_types();

}  // namespace clrscope::agent
