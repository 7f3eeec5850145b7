// An open HCORENUM that closes itself.
#pragma once

#include <cstdint>
#include <utility>

#include "clrscope/com_ptr.h"

namespace clrscope {

namespace com {
// HCORENUM: the state of an enumeration. It starts as `EnumHandle{}` and must go to close_enum.
enum class EnumHandle : std::uintptr_t {};
}  // namespace com

// The enum_... wrappers return whole lists. This is for counting a list or paging through it with a slot of `raw()`.
class MetaDataEnum {
public:
    // `metadata` is a MetaDataImport or a MetaDataAssemblyImport.
    template <class MetaData>
    explicit MetaDataEnum(const MetaData& metadata)
        : owner_(ComPtr<com::IUnknown>::share(metadata.raw().get())), close_(close_with<MetaData>) {}
    MetaDataEnum(const MetaDataEnum&) = delete;
    MetaDataEnum& operator=(const MetaDataEnum&) = delete;
    ~MetaDataEnum() {
        if (handle_ != com::EnumHandle{}) close_(*this);
    }

    // The first argument of an Enum... slot. Use it with one slot only, until it is closed.
    com::EnumHandle* handle() { return &handle_; }

private:
    template <class MetaData>
    static void close_with(MetaDataEnum& self) {
        MetaData(ComPtr<typename MetaData::Interface>::share(self.owner_.get())).close_enum(self);
    }

    ComPtr<com::IUnknown> owner_;
    void (*close_)(MetaDataEnum&);
    com::EnumHandle handle_{};
};

}  // namespace clrscope
