// The declared interfaces against the runtime's ids, slots and parameter counts.
#include <gtest/gtest.h>

#include <bit>
#include <type_traits>

#include "clr/callback_table.h"
#include "clrscope/com/callback.h"
#include "clrscope/com/info.h"
#include "clrscope/com/metadata_import.h"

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

TEST(Abi, EveryCallbackSlotIsFilled) {
    const auto slots =
        std::bit_cast<std::array<Address, sizeof(ICorProfilerCallback11) / sizeof(Address)>>(clr::callback_table());
    for (std::size_t i = 0; i < slots.size(); ++i) EXPECT_NE(slots[i], 0U) << "slot " << i;
}

}  // namespace
}  // namespace clrscope::com
