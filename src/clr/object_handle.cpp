// Calls the runtime for a handle only while its interface exists, which ends as it releases the profiler.
#include "clrscope/object_handle.h"

#include <tuple>
#include <utility>

namespace clrscope {

Result<ObjectHandle> ObjectHandle::create(const Profiler& profiler, ObjectId object, HandleType type) {
    if (*profiler.is_released_) return HResult::profiler_detaching;
    return profiler.runtime().create_handle(object, type).transform([&](ObjectHandleId id) {
        ObjectHandle handle;
        handle.is_profiler_released_ = profiler.is_released_;
        handle.runtime_ = profiler.runtime();
        handle.id_ = id;
        return handle;
    });
}

ObjectHandle& ObjectHandle::operator=(ObjectHandle&& other) noexcept {
    ObjectHandle taken(std::move(other));
    std::swap(is_profiler_released_, taken.is_profiler_released_);
    std::swap(runtime_, taken.runtime_);
    std::swap(id_, taken.id_);
    return *this;
}

Result<ObjectId> ObjectHandle::object() const {
    if (!is_profiler_released_) return ObjectId{};
    if (*is_profiler_released_) return HResult::profiler_detaching;
    return runtime_.get_object_id_from_handle(id_);
}

void ObjectHandle::reset() noexcept {
    if (is_profiler_released_ && !*is_profiler_released_) std::ignore = runtime_.destroy_handle(id_);
    is_profiler_released_ = nullptr;
}

}  // namespace clrscope
