// Stand-ins for the runtime's objects. A test fills in the slots that it expects to be called.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "clrscope/com/info.h"
#include "clrscope/com/metadata_import.h"
#include "clrscope/runtime.h"

namespace clrscope::fakes {

using com::U32;

template <class Interface>
struct Fake : com::ObjectOf<Interface> {
    Interface slots{};
    std::vector<Guid> iids{Interface::iid};
    U32 references = 0;

    Fake() {
        this->table = &slots;
        slots.add_ref = [](com::Object* self) { return ++of(self).references; };
        slots.release = [](com::Object* self) { return --of(self).references; };
        slots.query_interface = [](com::Object* self, const Guid* iid, com::Object** out) {
            if (std::ranges::count(of(self).iids, *iid) == 0) return HResult::no_interface;
            ++of(self).references;
            *out = self;
            return HResult::ok;
        };
    }
    Fake(const Fake&) = delete;

    static Fake& of(com::Object* self) { return *static_cast<Fake*>(self); }
};

struct FakeInfo : Fake<com::ICorProfilerInfo15> {
    Runtime runtime() { return Runtime::from(this).value(); }
};

struct FakeImport : Fake<com::IMetaDataImport2> {
    MetaDataImport importer() { return MetaDataImport(ComPtr<com::IMetaDataImport2>::share(this)); }
};

// Writes as much of `name` as fits, and counts the whole of it with its terminator. False when it did not fit.
inline bool write_name(std::u16string_view name, U32 capacity, U32* count, char16_t* buffer) {
    buffer[name.copy(buffer, capacity - 1)] = u'\0';
    *count = name.size() + 1;
    return *count <= capacity;
}

}  // namespace clrscope::fakes
