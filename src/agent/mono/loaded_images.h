// The assemblies that Mono has loaded, as views of their bytes.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "agent/tracing/assembly_choice.h"
#include "clrscope/mono/handles.h"

namespace clrscope::agent {

struct LoadedImage {
    AssemblyImage image;
    bool is_own = false;    // the application's or a package's, not Mono's
    bool is_loaded = true;  // `image` may be read only while this holds, under LoadedImages::hold
};

class LoadedImages {
public:
    void add(mono::Image image);
    void remove(mono::Image image);

    // Null for a dynamic image.
    std::shared_ptr<const LoadedImage> find(mono::Image image) const;
    // No image is unloaded meanwhile. Its holder must not call Mono, which may stop it for a collection that then waits
    // for the threads that want this.
    std::unique_lock<std::recursive_mutex> hold() const { return std::unique_lock(mutex_); }

private:
    mutable std::recursive_mutex mutex_;
    std::map<void*, std::shared_ptr<LoadedImage>> images_;
    bool has_installed_framework_ = true;
};

// Mono has loaded native code for it, and uses that in place of what it would compile.
bool is_precompiled(const recording::ModuleRecord& assembly);

}  // namespace clrscope::agent
