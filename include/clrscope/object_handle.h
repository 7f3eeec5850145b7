// A GC handle that destroys itself.
#pragma once

#include <atomic>
#include <memory>

#include "clrscope/profiler.h"

namespace clrscope {

// Follows an object across collections. It may be read, moved and destroyed on any thread, and may outlive its
// profiler. The runtime destroys no handle once a detach has been requested, so let go of them all before that.
class ObjectHandle {
public:
    // Holds nothing.
    ObjectHandle() = default;
    ObjectHandle(ObjectHandle&& other) noexcept = default;
    ObjectHandle& operator=(ObjectHandle&& other) noexcept;
    ~ObjectHandle() { reset(); }

    // Call it where `object` cannot move: in the callback that passed it, or while the runtime is suspended.
    static Result<ObjectHandle> create(const Profiler& profiler, ObjectId object, HandleType type);

    // Where the object is now. None once a weak handle's object has been collected, and for an empty handle.
    Result<ObjectId> object() const;
    void reset() noexcept;

private:
    std::shared_ptr<const std::atomic<bool>> is_profiler_released_;  // null in an empty handle
    Runtime runtime_;
    ObjectHandleId id_{};
};

}  // namespace clrscope
