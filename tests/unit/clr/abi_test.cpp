// The declared interfaces against the runtime's ids, slots and parameter counts, and a wrapper for every slot.
#include <gtest/gtest.h>

#include <bit>
#include <type_traits>

#include "clr/callback_table.h"
#include "clrscope/com/callback.h"
#include "clrscope/com/info.h"
#include "clrscope/com/metadata_assembly.h"
#include "clrscope/com/metadata_emit.h"
#include "clrscope/com/metadata_import.h"
#include "clrscope/metadata_assembly_emit.h"
#include "clrscope/metadata_assembly_import.h"
#include "clrscope/metadata_emit.h"
#include "clrscope/profiler.h"

namespace clrscope::com {
namespace {

template <class Interface, class Returned, class... Parameters>
constexpr std::size_t parameter_count(MethodReturning<Returned, Parameters...> Interface::*) {
    return sizeof...(Parameters);
}

template <class Interface, class Base, class Slot>
std::size_t slot_index(Slot Base::* slot) {
    static const Interface table{};
    return (reinterpret_cast<Address>(&(table.*slot)) - reinterpret_cast<Address>(&table)) / sizeof(void*);
}

TEST(Abi, InterfacesHaveTheRuntimesIdsBasesAndSizes) {
    struct Fact {
        const char* name;
        Guid iid;
        const char* true_iid;
        bool has_base;
        std::size_t slots;
        std::size_t true_slots;
    };
    const Fact facts[] = {
#define ABI_INTERFACE(Name, Base, id, slots) \
    {#Name, Name::iid, id, std::is_base_of_v<Base, Name>, sizeof(Name) / sizeof(void*), slots},
#define ABI_SLOT(...)
#include "abi_facts.inc"
#undef ABI_SLOT
#undef ABI_INTERFACE
    };
    for (const Fact& fact : facts) {
        EXPECT_EQ(to_string(fact.iid), fact.true_iid) << fact.name;
        EXPECT_TRUE(fact.has_base) << fact.name;
        EXPECT_EQ(fact.slots, fact.true_slots) << fact.name;
    }
}

TEST(Abi, MethodsHaveTheRuntimesSlotsAndParameterCounts) {
    struct Fact {
        const char* name;
        std::size_t slot;
        std::size_t true_slot;
        std::size_t parameters;
        std::size_t true_parameters;
    };
    const Fact facts[] = {
#define ABI_INTERFACE(...)
#define ABI_SLOT(Name, method, slot, count) \
    {#Name "::" #method, slot_index<Name>(&Name::method), slot, parameter_count(&Name::method), count},
#include "abi_facts.inc"
#undef ABI_SLOT
#undef ABI_INTERFACE
    };
    for (const Fact& fact : facts) {
        EXPECT_EQ(fact.slot, fact.true_slot) << fact.name;
        EXPECT_EQ(fact.parameters, fact.true_parameters) << fact.name;
    }
}

// Each interface's public class.
template <class Interface>
auto wrapper_of() {
    using std::is_base_of_v, std::type_identity;
    if constexpr (is_base_of_v<ICorProfilerCallback, Interface>) return type_identity<Profiler>();
    if constexpr (is_base_of_v<ICorProfilerInfo, Interface>) return type_identity<Runtime>();
    if constexpr (is_base_of_v<ICorProfilerObjectEnum, Interface>) return type_identity<Enumerator<ObjectId>>();
    if constexpr (is_base_of_v<ICorProfilerFunctionEnum, Interface>)
        return type_identity<Enumerator<FunctionVersion>>();
    if constexpr (is_base_of_v<ICorProfilerModuleEnum, Interface>) return type_identity<Enumerator<ModuleId>>();
    if constexpr (is_base_of_v<ICorProfilerMethodEnum, Interface>) return type_identity<Enumerator<ModuleMethod>>();
    if constexpr (is_base_of_v<ICorProfilerThreadEnum, Interface>) return type_identity<Enumerator<ThreadId>>();
    if constexpr (is_base_of_v<ICorProfilerFunctionControl, Interface>) return type_identity<FunctionControl>();
    if constexpr (is_base_of_v<IMethodMalloc, Interface>) return type_identity<MethodMalloc>();
    if constexpr (is_base_of_v<IMetaDataImport, Interface>) return type_identity<MetaDataImport>();
    if constexpr (is_base_of_v<IMetaDataEmit, Interface>) return type_identity<MetaDataEmit>();
    if constexpr (is_base_of_v<IMetaDataAssemblyImport, Interface>) return type_identity<MetaDataAssemblyImport>();
    if constexpr (is_base_of_v<IMetaDataAssemblyEmit, Interface>) return type_identity<MetaDataAssemblyEmit>();
}

template <class Interface>
using WrapperOf = typename decltype(wrapper_of<Interface>())::type;

// Every slot has a wrapper of its name, or this file does not compile.
// A using-declaration can name a template or an overloaded member, as a pointer cannot.
#define ABI_INTERFACE(...)
#define ABI_SLOT(Name, method, slot, count)     \
    struct Name##Slot##slot : WrapperOf<Name> { \
        using WrapperOf<Name>::method;          \
    };
#include "abi_facts.inc"
#undef ABI_SLOT
#undef ABI_INTERFACE

TEST(Abi, EveryCallbackSlotIsFilled) {
    const auto slots =
        std::bit_cast<std::array<Address, sizeof(ICorProfilerCallback11) / sizeof(Address)>>(clr::callback_table());
    for (std::size_t i = 0; i < slots.size(); ++i) EXPECT_NE(slots[i], 0U) << "slot " << i;
}

}  // namespace
}  // namespace clrscope::com
