// The calls about objects, the heap and handles.
#include <array>

#include "clr/info_calls.h"
#include "clrscope/snapshots.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

Bool CLRSCOPE_CALL visit_reference(ObjectId, ObjectId* field, void* walk) noexcept {
    return Bool{Walk<const ObjectId&>::visit(walk, *field)};
}

Bool CLRSCOPE_CALL visit_object(ObjectId object, void* walk) noexcept {
    return Bool{Walk<ObjectId>::visit(walk, object)};
}

}  // namespace

Result<ClassId> Runtime::get_class_from_object(ObjectId object) const {
    return get_one(*this, &ICorProfilerInfo::get_class_from_object, object);
}

Result<U32> Runtime::get_object_size(ObjectId object) const {
    return get_one(*this, &ICorProfilerInfo::get_object_size, object);
}

Result<std::size_t> Runtime::get_object_size2(ObjectId object) const {
    return get_one(*this, &ICorProfilerInfo4::get_object_size2, object);
}

Result<ArrayObjectInfo> Runtime::get_array_object_info(ObjectId array) const {
    // The runtime does not say how many dimensions it filled, but none can have this size.
    constexpr U32 unfilled = 0xffffffff;
    constexpr U32 highest_rank = 32;
    std::array<U32, highest_rank> sizes;
    sizes.fill(unfilled);
    std::array<std::int32_t, highest_rank> lower_bounds{};
    ArrayObjectInfo info;
    const HResult code = call(&ICorProfilerInfo2::get_array_object_info, array, highest_rank, sizes.data(),
                              lower_bounds.data(), &info.data);
    for (U32 i = 0; i < highest_rank && sizes[i] != unfilled; ++i)
        info.dimensions.push_back({sizes[i], lower_bounds[i]});
    return filled_if(code, info);
}

Result<GenerationRange> Runtime::get_object_generation(ObjectId object) const {
    if (object == ObjectId{}) return HResult::invalid_argument;
    return get_one(*this, &ICorProfilerInfo2::get_object_generation, object);
}

Result<bool> Runtime::is_frozen_object(ObjectId object) const {
    if (object == ObjectId{}) return HResult::invalid_argument;
    return get_one(*this, &ICorProfilerInfo10::is_frozen_object, object).transform(is_true);
}

Status Runtime::enumerate_object_references(ObjectId object, FunctionRef<bool(const ObjectId&)> visitor) const {
    if (object == ObjectId{}) return HResult::invalid_argument;
    Walk walk(visitor);
    return walk.finish(call(&ICorProfilerInfo10::enumerate_object_references, object, visit_reference, &walk));
}

Status Runtime::enumerate_gc_heap_objects(FunctionRef<bool(ObjectId)> visitor) const {
    Walk walk(visitor);
    const auto enumerate = [&] { return call(&ICorProfilerInfo15::enumerate_gc_heap_objects, visit_object, &walk); };
    HResult code = enumerate();
    // The runtime compares the caller with the thread that has suspended it, and finds them equal when there is no
    // such thread and the caller is not a managed one.
    if (code == HResult::suspension_in_progress && !get_current_thread_id()) {
        const Suspension suspension(*this);
        if (suspension.status()) code = enumerate();
    }
    return walk.finish(code);
}

Result<Enumerator<ObjectId>> Runtime::enumerate_non_gc_objects() const {
    return get_enumerator<ObjectId>(*this, &ICorProfilerInfo14::enumerate_non_gc_objects);
}

Result<Enumerator<ObjectId>> Runtime::enum_module_frozen_objects(ModuleId module) const {
    return get_enumerator<ObjectId>(*this, &ICorProfilerInfo2::enum_module_frozen_objects, module);
}

Result<std::vector<GenerationRange>> Runtime::get_generation_bounds() const {
    return get_list(*this, &ICorProfilerInfo2::get_generation_bounds);
}

Result<std::vector<NonGcHeapRange>> Runtime::get_non_gc_heap_bounds() const {
    return get_list(*this, &ICorProfilerInfo14::get_non_gc_heap_bounds);
}

Result<U32> Runtime::get_loh_object_size_threshold() const {
    return get_one(*this, &ICorProfilerInfo10::get_loh_object_size_threshold);
}

Status Runtime::force_gc() const { return call(&ICorProfilerInfo::force_gc); }

Result<ObjectHandleId> Runtime::create_handle(ObjectId object, HandleType type) const {
    return get_one(*this, &ICorProfilerInfo13::create_handle, object, type);
}

Status Runtime::destroy_handle(ObjectHandleId handle) const {
    return call(&ICorProfilerInfo13::destroy_handle, handle);
}

Result<ObjectId> Runtime::get_object_id_from_handle(ObjectHandleId handle) const {
    return get_one(*this, &ICorProfilerInfo13::get_object_id_from_handle, handle);
}

}  // namespace clrscope
