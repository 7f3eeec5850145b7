// Watches the program's GC handles, and holds three of its objects with handles of each type.
#include <atomic>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class HandleHolder : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask(EventMask::monitor_gc | EventMask::enable_object_allocated |
                                      EventMask::monitor_object_allocated);
    }

    Status handle_created(GcHandleId handle, ObjectId object) override {
        note("handle", {"created", handle, object});
        return ok;
    }
    Status handle_destroyed(GcHandleId handle) override {
        note("handle", {"destroyed", handle});
        return ok;
    }

    Status object_allocated(ObjectId object, ClassId class_id) override {
        constexpr std::array types{HandleType::weak, HandleType::strong, HandleType::pinned};
        if (class_id == watched_) handles_.push_back(*ObjectHandle::create(*this, object, types.at(handles_.size())));
        return ok;
    }

    void checkpoint(std::string_view name, Values values) override {
        if (name == "watch") watched_ = ClassId{values[0]};
        if (name == "replace strong with pinned") handles_[1] = std::move(handles_[2]);
        if (name == "reset") handles_[1].reset();
        if (name == "held") note("held", {handles_[0].object(), handles_[1].object(), handles_[2].object()});
    }

    std::atomic<ClassId> watched_{};
    std::vector<ObjectHandle> handles_;
};

TEST_PROFILER(HandleHolder, "handles");

}  // namespace
}  // namespace clrscope::tests
