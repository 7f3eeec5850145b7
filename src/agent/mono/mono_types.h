// Works out how values of Mono's classes lie in memory.
#pragma once

#include "agent/mono/loaded_images.h"
#include "agent/values/type_source.h"

namespace clrscope::agent {

class MonoTypes final : public TypeSource {
public:
    explicit MonoTypes(const LoadedImages& images) : images_(images) {}

    // For a variable. An object has its own, which is its vtable.
    static TypeHandle handle_of(mono::Class type);

    ObjectLayout object_layout() const override;
    void learn(std::span<const TypeHandle> handles, uint64_t epoch) override;

private:
    TypeFacts facts_of(mono::Class type, int depth) const;
    const ValueType& type_of_variable(mono::Type type, int depth) const;

    const LoadedImages& images_;
};

}  // namespace clrscope::agent
