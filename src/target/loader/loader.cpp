// The library that `clrscope run` has the runtime load. It loads the user's profiler, and tells the tool how that went.
//
// The runtime gets the profiler's own object. To learn how Initialize ends, the loader stands in that one slot of the
// object's table until it is called. From then on nothing passes through here.
#include <cerrno>
#include <memory>

#include "base/system_file.h"
#include "clrscope/com/callback.h"
#include "clrscope/com_ptr.h"
#include "clrscope/entry_point.h"
#include "target/loader/borrowed_slot.h"
#include "target/loader/library.h"
#include "target/loader/tool.h"

namespace clrscope::loader {
namespace {

using Factory = ComPtr<com::IClassFactory>;
using Callbacks = com::ICorProfilerCallback2;

constexpr std::chrono::seconds longest_wait_for_probe{2};

// As the runtime does it. `library` is set once it is open.
Report get_factory(const std::string& path, const Guid& class_id, void*& library, Factory& factory) {
    if (!may_read(path)) return {Step::read, HResult::fail, {system_reason(errno)}};
    const auto opened = open_library(path);
    if (!opened) return {Step::link, HResult::fail, {opened.error().cause}};
    library = *opened;
    using EntryPoint = HResult(CLRSCOPE_CALL*)(const Guid*, const Guid*, com::Object**);
    const auto entry_point = reinterpret_cast<EntryPoint>(find_in_library(library, "DllGetClassObject"));
    if (!entry_point) return {Step::find_entry_point, HResult::fail};
    com::Object* object = nullptr;
    const HResult code = entry_point(&class_id, &com::IClassFactory::iid, &object);
    if (!failed(code)) factory = Factory::adopt(object);
    return {Step::get_class_object, factory || failed(code) ? code : HResult::pointer};
}

void answer_probe(const Guid& probe_id) {
    const Tool tool{connect_to(probe_socket_name(probe_id))};
    if (!peer_of(tool.socket).is_trusted) return;
    const auto probe = receive_message<Probe>(tool.socket, after(longest_wait_for_probe));
    if (!probe) return;
    void* library = nullptr;
    {
        Factory factory;
        tool.report(get_factory(probe->path.get(), probe->class_id, library, factory));
    }
    if (library) close_library(library);
}

// Lasts from before the profiler is opened until its Initialize has returned.
struct StartUp {
    // Some profilers find their own file by this variable. Afterwards child processes need it to name the loader.
    StartUp() { set_environment_variable(preferred_path_variable, profiler_path); }
    StartUp(const StartUp&) = delete;
    ~StartUp() {
        if (environment_variable(preferred_path_variable) == profiler_path)
            set_environment_variable(preferred_path_variable, loader_path);
    }

    const std::string profiler_path = environment_variable(path_variable);
    const std::string loader_path = environment_variable(preferred_path_variable);
    const Tool tool{connect_to(environment_variable(channel_variable))};  // which may have gone
    std::optional<BorrowedSlot> slot;
};

// A runtime loads one profiler at start-up, on one thread.
Guid profiler_class_id;
void* profiler_library = nullptr;
StartUp* awaiting_initialize = nullptr;

HResult CLRSCOPE_CALL initialize_and_report(com::Object* self, com::Object* info) {
    const std::unique_ptr<StartUp> start_up(std::exchange(awaiting_initialize, nullptr));
    start_up->slot->restore();
    return start_up->tool.report({Step::initialize, com::call(self, &Callbacks::initialize, info)});
}

HResult CLRSCOPE_CALL create_profiler(com::Object*, com::Object* outer, const Guid* iid, com::Object** out) try {
    auto start_up = std::make_unique<StartUp>();
    Factory factory;
    const Report opened = get_factory(start_up->profiler_path, profiler_class_id, profiler_library, factory);
    close_library_with_loader(profiler_library);
    if (failed(opened.code)) return start_up->tool.report(opened);

    com::Object* object = nullptr;
    const HResult code = factory.call(&com::IClassFactory::create_instance, outer, iid, &object);
    if (failed(code)) return start_up->tool.report({Step::create_instance, code});
    // The runtime too asks a second time, since many factories ignore `iid`, and calls what it gets then.
    auto created = ComPtr<com::IUnknown>::adopt(object);
    const auto callbacks = created.query_interface<Callbacks>();
    if (!callbacks || !*callbacks) return start_up->tool.report({Step::create_instance, HResult::no_interface});

    const auto* table = static_cast<const Callbacks*>(callbacks->get()->table);
    start_up->slot = BorrowedSlot::take(static_cast<const void*>(&table->initialize),
                                        reinterpret_cast<const void*>(initialize_and_report));
    if (start_up->slot) {
        awaiting_initialize = start_up.release();
    } else {
        start_up->tool.report({Step::watch, HResult::ok});
    }
    *out = created.detach();
    return code;
} catch (...) {
    return HResult::unexpected;
}

// The runtime only creates one instance, and releases the factory.
constexpr com::IClassFactory factory_slots = [] {
    com::IClassFactory slots{};
    slots.release = [](com::Object*) -> com::U32 { return 0; };
    slots.create_instance = create_profiler;
    return slots;
}();
com::Object loader_factory{&factory_slots};

}  // namespace
}  // namespace clrscope::loader

extern "C" CLRSCOPE_EXPORT clrscope::HResult CLRSCOPE_CALL DllGetClassObject(const clrscope::Guid* class_id,
                                                                             const clrscope::Guid*,
                                                                             clrscope::com::Object** factory) try {
    using namespace clrscope;
    using namespace clrscope::loader;
    if (*class_id == probe_class_id(class_id->data4)) {
        answer_probe(*class_id);
        return HResult::profiler_cancel_activation;
    }
    if (profiler_library) return HResult::class_not_available;  // the loader was given as the profiler
    profiler_class_id = *class_id;
    *factory = &loader_factory;
    return HResult::ok;
} catch (...) {
    return clrscope::HResult::unexpected;
}
