// Memory for a method's new body: IMethodMalloc.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "clrscope/com_ptr.h"

namespace clrscope {

namespace com {
struct IMethodMalloc;
}

// The runtime keeps the address of a body, not a copy. These bytes last as long as their module.
struct MethodMemory {
    std::span<std::uint8_t> bytes;
};

class MethodMalloc {
public:
    explicit MethodMalloc(ComPtr<com::IMethodMalloc> allocator) : allocator_(std::move(allocator)) {}
    const ComPtr<com::IMethodMalloc>& raw() const { return allocator_; }

    // There is no way to free it.
    Result<MethodMemory> alloc(std::size_t size) const;

private:
    ComPtr<com::IMethodMalloc> allocator_;
};

}  // namespace clrscope
