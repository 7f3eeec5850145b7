// Tells which async method a class in a chain of awaiters stands for, and teaches the probe the classes that it lacks.
#pragma once

#include <optional>
#include <unordered_map>

#include "agent/coreclr/async_tracking.h"
#include "agent/definitions.h"

namespace clrscope::agent {

class AsyncClasses {
public:
    AsyncClasses(const Runtime& runtime, AwaitTracking& tracking, Definitions& definitions)
        : runtime_(runtime), tracking_(tracking), definitions_(definitions) {}

    // Gives one frame for each class, or 0 where it is no async method's. False if the classes may have been unloaded
    // since `epoch`.
    bool frames_of(const AwaitChain& chain, uint64_t epoch, std::vector<Id>& frames);
    void forget_everything();

private:
    struct Module {
        std::optional<AssemblyImage> image;
        Id id = 0;
    };

    struct Class {
        Id frame = 0;
        SourcePath path;
        uint64_t taught_at = 0;  // an epoch
    };

    void forget_what_can_unload();
    Class learn(ClassId type);
    SourcePath path_in_iterator(ClassId box, ClassId machine, const ClassIdInfo2& definition);
    Id define_frame(const ClassIdInfo2& machine);
    bool can_unload(ClassId type, int depth = 0) const;
    Module& module_of(ModuleId id);

    Runtime runtime_;
    AwaitTracking& tracking_;
    Definitions& definitions_;
    uint64_t epoch_ = 0;
    std::unordered_map<Address, Class> classes_;
    std::vector<Address> unloadable_;
    std::unordered_map<ModuleId, Module> modules_;
};

}  // namespace clrscope::agent
