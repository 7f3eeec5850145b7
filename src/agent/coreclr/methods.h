// Defines the runtime's functions and modules in a recording, with their names.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "agent/coreclr/il_outline.h"
#include "agent/coreclr/runtime_events.h"
#include "agent/definitions.h"
#include "agent/unwind/own_memory.h"
#include "clrscope/runtime.h"
#include "metadata/table_names.h"

namespace clrscope::agent {

class Methods {
public:
    struct Method {
        Id id = 0;
        bool is_dynamic = false;
        bool has_parameters = false;
        std::vector<ModuleId> modules;  // its own, and those of its type arguments: it dies with any of them
        // Before .NET 10 the runtime gives no class for shared code, though a struct among its arguments is its own.
        bool may_die_with_any_module = false;
        bool is_of_core_library = false;
    };

    Methods(const Runtime& runtime, Definitions& definitions, const OwnMemory& memory)
        : runtime_(runtime), definitions_(definitions), memory_(memory) {}

    const Method& define(FunctionId function);
    bool is_defined(FunctionId function) const { return methods_.contains(function); }
    size_t size() const { return methods_.size(); }

    // Empty unless the method is in an image.
    IlOutline outline_of(FunctionId function);
    // Whether a profiler has given it other IL than its image holds, without a ReJIT.
    bool has_replaced_body(FunctionId function);

    // The runtime reuses the ids of what it has unloaded. Returns whether any method was forgotten.
    bool forget(const RuntimeEvents::Unloaded& unloaded);
    void forget_all_methods() { methods_ = {}; }
    void forget_everything() {
        methods_.clear();
        modules_.clear();
    }

private:
    struct Module {
        Id id = 0;
        bool is_core_library = false;
        metadata::PeImage image;
        std::unique_ptr<metadata::TableNames> in_image;
        std::unique_ptr<metadata::NameSource> from_runtime;
    };

    Module& module_of(ModuleId id);
    void read_image(const ModuleInfo2& info, Module& module, recording::ModuleRecord& record) const;
    template <class Question>
    auto ask_metadata(ModuleId id, Question question);
    recording::MethodRecord describe(FunctionId function, Method& method);
    std::vector<std::string> names_of(const std::vector<ClassId>& types, Method& user, int depth);
    std::string name_of(ClassId type, Method& user, int depth);

    Runtime runtime_;
    Definitions& definitions_;
    const OwnMemory& memory_;
    std::unordered_map<FunctionId, Method> methods_;
    std::unordered_map<ModuleId, Module> modules_;
};

}  // namespace clrscope::agent
