// What the four views of a module's metadata share.
#pragma once

#include <utility>

#include "clrscope/com_ptr.h"

namespace clrscope {

// A counted reference to a module's metadata. It is cheap to copy and good on any thread, until the module unloads.
template <class ComInterface>
class MetaDataScope {
public:
    using Interface = ComInterface;

    explicit MetaDataScope(ComPtr<Interface> scope) : scope_(std::move(scope)) {}
    const ComPtr<Interface>& raw() const { return scope_; }

    // Another view of the same module: MetaDataImport, MetaDataEmit, MetaDataAssemblyImport or MetaDataAssemblyEmit.
    template <class Other>
    Result<Other> as() const {
        com::Object* found = nullptr;
        const HResult code = com::call(scope_.get(), &com::IUnknown::query_interface, &Other::iid(), &found);
        if (failed(code)) return code;
        return Other(ComPtr<typename Other::Interface>::adopt(found));
    }

private:
    ComPtr<Interface> scope_;
};

}  // namespace clrscope
