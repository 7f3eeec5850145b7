// The types that a watch has met.
#include "agent/values/known_types.h"

namespace clrscope::agent {
namespace {

constexpr size_t most_known_types = 50'000;
// Those that are kept already can still be met again, but not at the price of learning new ones without end.
constexpr size_t most_refusals = 1000;

}  // namespace

const ValueType& KnownTypes::add(ValueType type) {
    const std::lock_guard lock(mutex_);
    if (types_.size() >= most_known_types && !types_.contains(type)) {
        is_full_ = ++refusals_ >= most_refusals;
        return opaque_type();
    }
    const ValueType& kept = *types_.insert(std::move(type)).first;
    if (kept.handle != 0) index_.put(kept);
    return kept;
}

const ValueType& KnownTypes::by_ref_to(const ValueType& target) {
    return add({.shape = ValueType::Shape::by_ref, .size = sizeof(void*), .element = &target});
}

void KnownTypes::forget_handles() {
    const std::lock_guard lock(mutex_);
    ++epoch_;
    refusals_ = 0;
    is_full_ = false;
    index_.clear();
}

KnownTypes& known_types() {
    static auto& only = *new KnownTypes;
    return only;
}

}  // namespace clrscope::agent
