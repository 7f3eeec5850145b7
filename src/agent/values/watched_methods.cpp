// Works out from a method's metadata which of its variables are read when.
#include "agent/values/watched_methods.h"

#include <map>
#include <mutex>

#include "clrscope/il/codec.h"
#include "metadata/describe.h"
#include "metadata/signature_parser.h"

namespace clrscope::agent {
namespace {

using metadata::SignatureParser;
using When = Slot::When;

// Generated code can have thousands.
constexpr size_t most_locals_shown = 256;

Slot slot_for(Role role, When when, size_t number, std::string name, TypeSignature type) {
    Slot slot{role, when, static_cast<uint16_t>(number), std::move(name)};
    while (type.element == ElementType::pinned || type.element == ElementType::by_ref) {
        slot.is_by_ref |= type.element == ElementType::by_ref;
        type = TypeSignature(type.operands[0]);
    }
    type.modifiers.clear();
    slot.type = simple_type((type.element == ElementType::generic_inst ? type.operands[0] : type).element);
    slot.signature = std::move(type);
    return slot;
}

TypeSignature type_of_this(const metadata::TableNames& names, uint32_t owner) {
    if (!names.is_value_type(owner)) return ElementType::object;
    std::vector<TypeSignature> parameters(names.generic_parameters(owner).value_or(std::vector<std::string>()).size());
    for (uint32_t each = 0; each < parameters.size(); ++each) parameters[each] = TypeSignature::var(each);
    const TypeSignature plain = TypeSignature::value_type(Token(owner));
    return TypeSignature::by_ref(parameters.empty() ? plain : TypeSignature::generic_inst(plain, parameters));
}

void add_parameters(const metadata::TableNames& names, uint32_t token, const MethodSignature& signature,
                    std::vector<Slot>& slots) {
    constexpr uint32_t in = 1, out = 2;
    const size_t first = signature.has_this && !signature.explicit_this ? 1 : 0;
    for (uint32_t each = 0; each < signature.parameters.size(); ++each) {
        const TypeSignature& type = signature.parameters[each];
        const auto parameter = names.parameter(token, each + 1).value_or(metadata::ParameterEntry{});
        std::string name(
            names.tables().string(metadata::columns::param_name, metadata::row_of(parameter.token)).value_or(""));
        if (name.empty()) name = "arg" + std::to_string(each);
        const uint32_t direction = type.element == ElementType::by_ref ? parameter.flags & (in | out) : in;
        if (direction != out) slots.push_back(slot_for(Role::argument, When::entry, first + each, name, type));
        // After an exception, an `out` may never have been set.
        const When written = direction == out ? When::on_return : When::any_exit;
        if (direction != in) slots.push_back(slot_for(Role::written_back, written, first + each, name, type));
    }
}

void add_locals(const AssemblyImage& image, uint32_t token, std::vector<Slot>& slots) {
    const metadata::Tables& tables = image.names.tables();
    const auto body = il::decode(image.pe.from(tables.number(metadata::columns::method_rva, metadata::row_of(token))));
    if (!body || Token(body->locals).is_nil()) return;
    const Bytes blob =
        tables.blob(metadata::columns::stand_alone_signature, Token(body->locals).row()).value_or(Bytes());
    const auto types = SignatureParser::parse(blob, &SignatureParser::locals);
    for (size_t each = 0; types && each < std::min(types->size(), most_locals_shown); ++each) {
        slots.push_back(slot_for(Role::local, When::any_exit, each, "", (*types)[each]));
    }
}

channel::MethodKind kind_of_method(const metadata::TableNames& names, uint32_t token) {
    if (metadata::is_async(names, token)) return channel::MethodKind::async;
    return metadata::is_iterator(names, token) ? channel::MethodKind::iterator : channel::MethodKind::plain;
}

std::optional<WatchedMethod> describe_watched(const AssemblyImage& image, uint32_t token, bool with_locals) {
    const auto entry = image.names.method_def(token);
    const auto signature = entry.and_then(
        [](const metadata::MethodEntry& it) { return SignatureParser::parse(it.signature, &SignatureParser::method); });
    if (!signature) return std::nullopt;

    WatchedMethod method{{0, display_name_in(image, token), kind_of_method(image.names, token), *image.record, token}};
    if (signature->has_this) {
        // A constructor's is empty until it has run.
        const When when = entry->name == ".ctor" ? When::on_return : When::entry;
        method.slots.push_back(slot_for(Role::self, when, 0, "", type_of_this(image.names, entry->owner)));
    }
    add_parameters(image.names, token, *signature, method.slots);
    if (signature->result.element != ElementType::void_type) {
        method.slots.push_back(slot_for(Role::result, When::on_return, 0, "", signature->result));
    }
    method.slots.push_back(slot_for(Role::exception, When::on_throw, 0, "", ElementType::object));
    // The locals that the programmer wrote are in the state machine.
    if (with_locals && method.record.what == channel::MethodKind::plain) add_locals(image, token, method.slots);
    return method;
}

}  // namespace

const WatchedMethod* watched_method(const AssemblyImage& image, uint32_t token, bool with_locals) {
    auto method = describe_watched(image, token, with_locals);
    if (!method) return nullptr;

    static std::mutex mutex;
    static auto& methods = *new std::multimap<std::pair<std::string, uint32_t>, WatchedMethod>;
    const std::lock_guard lock(mutex);
    const std::pair key(image.record->identity, token);
    // A patched copy of an assembly keeps its identity.
    for (auto [known, end] = methods.equal_range(key); known != end; ++known) {
        if (known->second.record.name == method->record.name && known->second.slots == method->slots)
            return &known->second;
    }
    method->record.id = static_cast<uint32_t>(methods.size() + 1);
    return &methods.emplace(key, std::move(*method))->second;
}

}  // namespace clrscope::agent
