// The types that a watch has met.
#include "agent/values/known_types.h"

namespace clrscope::agent {
namespace {

constexpr size_t most_known_types = 50'000;

}  // namespace

const ValueType& KnownTypes::add(ValueType type) {
    const std::lock_guard lock(mutex_);
    const ValueType& kept = *types_.insert(std::move(type)).first;
    if (kept.handle != 0) index_.put(kept);
    is_full_ = types_.size() >= most_known_types;
    return kept;
}

const ValueType& KnownTypes::by_ref_to(const ValueType& target) {
    return add({.shape = ValueType::Shape::by_ref, .size = sizeof(void*), .element = &target});
}

void KnownTypes::forget_handles() {
    const std::lock_guard lock(mutex_);
    ++epoch_;
    index_.clear();
}

KnownTypes& known_types() {
    static auto& only = *new KnownTypes;
    return only;
}

}  // namespace clrscope::agent
