// Counts every object that the program allocates, and prints the totals of each type when it ends.
#include <clrscope/clrscope.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <unordered_map>

using namespace clrscope;

class AllocationCount : public Profiler {
    struct Totals {
        std::size_t bytes = 0;
        std::size_t objects = 0;
    };

    // The runtime allows enable_object_allocated only at start-up.
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask(EventMask::enable_object_allocated | EventMask::monitor_object_allocated |
                                      EventMask::monitor_module_loads);
    }

    Status object_allocated(ObjectId object, ClassId type) override {
        const std::size_t size = runtime().get_object_size2(object).value();
        std::unique_lock lock(mutex_);
        if (!by_class_.contains(type)) {
            // A call into the runtime may wait for a collection, which waits for the threads that want this lock.
            lock.unlock();
            const std::string name = runtime().name_of(type).value();
            lock.lock();
            by_class_[type] = &by_name_[name];
        }
        Totals& totals = *by_class_[type];
        totals.bytes += size;
        ++totals.objects;
        return ok;
    }

    // The runtime may give the ids of the module's classes to others.
    Status module_unload_finished(ModuleId, Status) override {
        const std::lock_guard lock(mutex_);
        by_class_.clear();
        return ok;
    }

    Status shutdown() override {
        const std::lock_guard lock(mutex_);
        std::vector<std::pair<std::string, Totals>> types(by_name_.begin(), by_name_.end());
        std::ranges::sort(types, std::greater(), [](const auto& type) { return type.second.bytes; });
        std::fprintf(stderr, "%12s %10s  type\n", "bytes", "objects");
        for (const auto& [name, totals] : types) {
            std::fprintf(stderr, "%12zu %10zu  %s\n", totals.bytes, totals.objects, name.c_str());
        }
        return ok;
    }

    std::mutex mutex_;
    std::map<std::string, Totals> by_name_;
    std::unordered_map<ClassId, Totals*> by_class_;
};

CLRSCOPE_PROFILER(AllocationCount, "D600F749-EBEB-47B9-8D4A-9426C700958C");
