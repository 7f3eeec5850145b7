// Follows the objects of some classes through allocation, collections and walks of the heap.
#include <algorithm>
#include <atomic>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class HeapLog : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask(EventMask::monitor_gc | EventMask::enable_object_allocated |
                                      EventMask::monitor_object_allocated);
    }

    Status object_allocated(ObjectId object, ClassId class_id) override {
        if (class_id == node_) note("allocated", {object, runtime().get_object_size(object)});
        return ok;
    }

    Status garbage_collection_started(std::span<const Bool> generations, GcReason reason) override {
        note("collection", {generations, reason});
        return ok;
    }
    Status garbage_collection_finished() override {
        Json bounds = Json::array();
        for (const GenerationRange& range : runtime().get_generation_bounds().value())
            bounds.push_back({range.generation, range.start, range.length, range.length_reserved});
        return record("bounds", bounds);
    }

    Status moved_references(std::span<const ObjectId> from, std::span<const ObjectId> to,
                            std::span<const std::uint32_t> lengths) override {
        return record("moved", {from, to, lengths});
    }
    Status moved_references2(std::span<const ObjectId> from, std::span<const ObjectId> to,
                             std::span<const std::size_t> lengths) override {
        return record("moved2", {from, to, lengths});
    }
    Status surviving_references(std::span<const ObjectId> starts, std::span<const std::uint32_t> lengths) override {
        return record("surviving", {starts, starts, lengths});
    }
    Status surviving_references2(std::span<const ObjectId> starts, std::span<const std::size_t> lengths) override {
        return record("surviving2", {starts, starts, lengths});
    }

    Status root_references(std::span<const ObjectId> roots) override { return record("roots", roots); }
    Status root_references2(std::span<const ObjectId> roots, std::span<const GcRootKind> kinds,
                            std::span<const GcRootFlags> flags, std::span<const std::uintptr_t> ids) override {
        return record("roots2", {roots, kinds, flags, ids});
    }
    Status conditional_weak_table_element_references(std::span<const ObjectId> keys, std::span<const ObjectId> values,
                                                     std::span<const GcHandleId> handles) override {
        return record("dependent", {keys, values, handles});
    }
    Status objects_allocated_by_class(std::span<const ClassId> classes,
                                      std::span<const std::uint32_t> counts) override {
        return record("by class", {classes, counts});
    }
    Status finalizeable_object_queued(FinalizerFlags flags, ObjectId object) override {
        note("finalizable", {runtime().get_class_from_object(object), flags});
        return ok;
    }

    Status object_references(ObjectId object, ClassId class_id, std::span<const ObjectId> references) override {
        if (!is_recording_) return ok;
        if (class_id == grid_) describe_array(object);
        if (class_id != node_) return ok;
        Json fields = Json::array();
        const auto add_field = [&](const ObjectId& field) { return fields.push_back(field), true; };
        runtime().enumerate_object_references(object, add_field).check();
        int before_stopping = 0;
        runtime().enumerate_object_references(object, [&](const ObjectId&) { return ++before_stopping < 1; }).check();
        const GenerationRange range = runtime().get_object_generation(object).value();
        return record("node", {{"address", object},
                               {"class", runtime().get_class_from_object(object)},
                               {"references", references},
                               {"fields", fields},
                               {"before_stopping", before_stopping},
                               {"label", text_of(references[0])},
                               {"size", runtime().get_object_size2(object)},
                               {"generation", {range.generation, range.start, range.length}},
                               {"is_frozen", runtime().is_frozen_object(object)},
                               {"as_array", runtime().get_array_object_info(object).status()}});
    }

    void describe_array(ObjectId object) const {
        const ArrayObjectInfo array = runtime().get_array_object_info(object).value();
        Json dimensions = Json::array();
        for (const auto& [size, lower_bound] : array.dimensions) dimensions.push_back({size, lower_bound});
        note("array", {dimensions, read_at<std::int16_t>(array.data)});
    }

    std::string text_of(ObjectId text) const {
        const auto [length_offset, buffer_offset] = runtime().get_string_layout2().value();
        const StringLayout old_layout = runtime().get_string_layout().value();
        if (old_layout.length_offset != length_offset || old_layout.buffer_offset != buffer_offset) return "differs";
        return to_utf8({reinterpret_cast<const char16_t*>(Address(text) + buffer_offset),
                        read_at<std::uint32_t>(text, length_offset)});
    }

    void checkpoint(std::string_view name, Values values) override {
        if (name == "watch") node_ = ClassId{values[0]}, grid_ = ClassId{values[1]};
        if (name == "record") is_recording_ = values[0] != 0;
        if (name == "force") on_native_thread([&] { runtime().force_gc().check(); });
        if (name == "frozen") on_native_thread([&] { describe_frozen(ObjectId{values[0]}, ModuleId{values[1]}); });
        if (name == "walk") {
            walk("managed thread");
            on_native_thread([&] { walk("native thread"); });
        }
    }

    void describe_frozen(ObjectId literal, ModuleId module) const {
        const Runtime& clr = runtime();
        const auto objects = clr.enumerate_non_gc_objects().value();
        Json bounds = Json::array();
        for (const NonGcHeapRange& range : clr.get_non_gc_heap_bounds().value())
            bounds.push_back({range.start, range.length, range.length_reserved});
        note("frozen", {{"text", text_of(literal)},
                        {"is_frozen", clr.is_frozen_object(literal)},
                        {"generation", clr.get_object_generation(literal).status()},
                        {"listed", std::count(objects.begin(), objects.end(), literal)},
                        {"bounds", bounds},
                        {"in_module", clr.enum_module_frozen_objects(module)->get_count()}});
        note("threshold", clr.get_loh_object_size_threshold());
    }

    void walk(const char* where) const {
        Json labels = Json::array();
        const Status status = runtime().enumerate_gc_heap_objects([&](ObjectId object) {
            if (*runtime().get_class_from_object(object) != node_) return true;
            const auto add_label = [&](const ObjectId& label) { return labels.push_back(text_of(label)), false; };
            return runtime().enumerate_object_references(object, add_label).has_value();
        });
        int before_stopping = 0;
        std::ignore = runtime().enumerate_gc_heap_objects([&](ObjectId) { return ++before_stopping < 3; });
        std::string thrown;
        try {
            std::ignore =
                runtime().enumerate_gc_heap_objects([](ObjectId) -> bool { throw std::range_error("enough"); });
        } catch (const std::range_error& error) {
            thrown = error.what();
        }
        note(where, {{"status", status}, {"labels", labels}, {"before_stopping", before_stopping}, {"thrown", thrown}});
    }

    Status record(const char* kind, const Json& facts) const {
        if (is_recording_) note(kind, facts);
        return ok;
    }

    std::atomic<ClassId> node_{}, grid_{};
    std::atomic<bool> is_recording_ = false;
};

TEST_PROFILER(HeapLog, "heap");

}  // namespace
}  // namespace clrscope::tests
