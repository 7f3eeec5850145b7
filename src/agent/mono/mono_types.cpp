// Works out how values of Mono's classes lie in memory. Mono answers on the program's own thread.
#include "agent/mono/mono_types.h"

#include "agent/mono/method_identity.h"
#include "agent/sampling/readable.h"
#include "agent/values/known_types.h"

namespace clrscope::agent {
namespace {

// An object starts with its vtable and its lock. An array goes on with its bounds and its length.
constexpr uint32_t object_header = 2 * sizeof(void*);
constexpr uint32_t array_header = 4 * sizeof(void*);
constexpr TypeHandle class_mark = 1;
constexpr int deepest_nested_struct = 32;

std::string definition_name_of(mono::Class type) {
    if (const mono::Class outer = type.enclosing()) return definition_name_of(outer) + "+" + std::string(type.name());
    return std::string(type.name_space()) + "." + std::string(type.name());
}

// Shared code has one in place of each type that varies.
bool is_generic_parameter(mono::Type type) {
    return type.element() == ElementType::var || type.element() == ElementType::mvar;
}

// That is most often a class. With --hybrid-aot, numbers and enums share code too, as T_INT.
bool stands_for_classes(mono::Class parameter) { return parameter.name().ends_with("_REF"); }

// What follows an array is the next object's vtable, which starts with a pointer just as an object does.
bool is_vtable(TypeHandle handle) {
    constexpr size_t domain_offset = 2 * sizeof(void*);
    if (!is_readable(handle) || !is_readable(handle + domain_offset)) return false;
    const mono::Domain domain = mono::VTable(reinterpret_cast<void*>(handle)).domain();
    return domain == mono::Domain::current() || domain == mono::Domain::root();
}

}  // namespace

TypeHandle MonoTypes::handle_of(mono::Class type) { return reinterpret_cast<TypeHandle>(type.raw()) | class_mark; }

ObjectLayout MonoTypes::object_layout() const {
    return {object_header, array_header - uint32_t{sizeof(void*)}, is_vtable};
}

void MonoTypes::learn(std::span<const TypeHandle> handles, uint64_t epoch) {
    for (const TypeHandle handle : handles) {
        if (known_types().epoch() != epoch) return;
        auto* const raw = reinterpret_cast<void*>(handle & ~class_mark);
        TypeFacts facts = facts_of((handle & class_mark) != 0 ? mono::Class(raw) : mono::VTable(raw).get_class(), 0);
        facts.handle = handle;
        known_types().add(value_type_from(std::move(facts)));
    }
}

TypeFacts MonoTypes::facts_of(mono::Class type, int depth) const {
    TypeFacts facts{.name = brief_name_of(type.type()), .is_class = !type.is_value_type()};
    if (is_generic_parameter(type.type())) return {.is_class = stands_for_classes(type)};
    if (depth == deepest_nested_struct) return facts;
    if (const mono::Class item = type.array_element()) {
        facts.element = &type_of_variable(item.type(), depth + 1);
        facts.first_item = array_header;
        return facts;
    }
    for (mono::Class level = type; level; level = level.parent()) {
        std::vector<ValueField> fields;
        for (const mono::Field field : level.fields()) {
            if (field.is_static()) continue;
            fields.push_back({std::string(field.name()), field.offset() - (facts.is_class ? 0 : object_header),
                              &type_of_variable(field.type(), depth + 1)});
        }
        facts.levels.push_back({definition_name_of(level), std::move(fields)});
    }
    if (facts.is_class) return facts;

    facts.size = type.value_size();
    // A span's pointer has no type, but its indexer has.
    const std::string& definition = facts.levels.front().definition;
    if (definition == "System.Span`1" || definition == "System.ReadOnlySpan`1") {
        if (const mono::Method indexer = type.find_method("get_Item", 1))
            facts.element = &type_of_variable(indexer.result().get_class().type(), depth + 1);
    }
    const uint32_t token = type.token().value();
    if (const auto home = images_.find(type.image()))
        facts.members = metadata::EnumMembers::of(home->image.names, token);
    return facts;
}

const ValueType& MonoTypes::type_of_variable(mono::Type type, int depth) const {
    if (type.is_by_ref()) return *simple_type(ElementType::ptr);
    if (const ValueType* simple = simple_type(type.element())) return *simple;
    const mono::Class its_class = type.get_class();
    if (is_generic_parameter(type) && !stands_for_classes(its_class)) return opaque_type();
    if (is_generic_parameter(type) || !its_class.is_value_type()) return *simple_type(ElementType::object);
    if (const ValueType* known = known_types().find(handle_of(its_class))) return *known;
    TypeFacts facts = facts_of(its_class, depth);
    facts.handle = handle_of(its_class);
    return known_types().add(value_type_from(std::move(facts)));
}

}  // namespace clrscope::agent
