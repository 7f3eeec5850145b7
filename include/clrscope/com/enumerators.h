// The slots of the profiling API's enumerators, which differ only in their items.
#pragma once

#include "clrscope/com/unknown.h"
#include "clrscope/profiling_types.h"

namespace clrscope::com {

template <class Item>
struct IEnumerator : IUnknown {
    Method<U32> skip;
    Method<> reset;
    Method<ObjectOf<IEnumerator>**> clone;
    Method<U32*> get_count;
    Method<U32, Item*, U32*> next;
};

struct ICorProfilerObjectEnum : IEnumerator<ObjectId> {
    static constexpr Guid iid{"2C6269BD-2D13-4321-AE12-6686365FD6AF"};
};

struct ICorProfilerFunctionEnum : IEnumerator<FunctionVersion> {
    static constexpr Guid iid{"FF71301A-B994-429D-A10B-B345A65280EF"};
};

struct ICorProfilerModuleEnum : IEnumerator<ModuleId> {
    static constexpr Guid iid{"B0266D75-2081-4493-AF7F-028BA34DB891"};
};

struct ICorProfilerMethodEnum : IEnumerator<ModuleMethod> {
    static constexpr Guid iid{"FCCEE788-0088-454B-A811-C99F298D1942"};
};

struct ICorProfilerThreadEnum : IEnumerator<ThreadId> {
    static constexpr Guid iid{"571194F7-25ED-419F-AA8B-7016B3159701"};
};

}  // namespace clrscope::com
