// What the core library's tasks and async methods look like in memory, as the runtime tells it.
#pragma once

#include "agent/coreclr/async_chain.h"
#include "clrscope/metadata_import.h"
#include "clrscope/runtime.h"

namespace clrscope::agent {

struct AsyncLibrary {
    // It loads types, so it needs a callback of the runtime's. Throws HResultError, which names what is amiss.
    static AsyncLibrary learn(const Runtime& runtime, ModuleId module, const MetaDataImport& names);

    // The generic classes that hold a suspended method. Their last type argument is its state machine.
    struct Box {
        TypeDefToken type{};
        FieldDefToken field{};
    };

    ModuleId module{};
    AwaitLayout layout;
    Box task_box;                   // its field is the state machine
    TypeDefToken debug_task_box{};  // derives from task_box, while an event listener wants that
    Box pooled_box;                 // its field, which its base class declares, is a ManualResetValueTaskSourceCore
    uint32_t awaiter_in_source = 0;
};

// Of a field that the class itself declares.
Result<uint32_t> offset_of_field(const Runtime& runtime, ClassId type, FieldDefToken field);

}  // namespace clrscope::agent
