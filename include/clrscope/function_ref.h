// A callable that is only lent for the length of a call, so that passing one allocates nothing.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace clrscope {

template <class Signature>
class FunctionRef;

template <class Returned, class... Parameters>
class FunctionRef<Returned(Parameters...)> {
public:
    template <class Callable>
        requires(std::is_invocable_r_v<Returned, Callable&, Parameters...> &&
                 !std::is_same_v<std::remove_cvref_t<Callable>, FunctionRef>)
    FunctionRef(Callable&& callable) noexcept
        : callable_(std::addressof(callable)), invoke_([](const void* erased, Parameters... arguments) -> Returned {
              auto& target = *static_cast<std::remove_reference_t<Callable>*>(const_cast<void*>(erased));
              return static_cast<Returned>(target(std::forward<Parameters>(arguments)...));
          }) {}

    Returned operator()(Parameters... arguments) const {
        return invoke_(callable_, std::forward<Parameters>(arguments)...);
    }

private:
    const void* callable_;
    Returned (*invoke_)(const void*, Parameters...);
};

}  // namespace clrscope
