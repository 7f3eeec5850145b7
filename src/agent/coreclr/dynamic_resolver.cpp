// Reaches DynamicMethods through DynamicResolver. The IL that is added to its constructors copies the body's parts to
// the functions here, and copies them back if they changed. Whatever it throws is caught before a field is set.
#include "agent/coreclr/dynamic_resolver.h"

#include <array>
#include <mutex>

#include "agent/coreclr/dynamic_body.h"
#include "clrscope/text.h"
#include "il/fat_body.h"

namespace clrscope::agent {
namespace {

using namespace il::op;
using il::Code;

enum class Part : int32_t {
    name,
    signature,
    code,
    locals,
    exceptions,
    clauses,
    enter_signature,
    leave_signature,
    count
};

constexpr int32_t clause_size = 24;
// A method's own signature is the first thing that gets a token in its scope.
constexpr int32_t own_signature_token = 0x11000001;

struct DynamicSelection {
    std::mutex mutex;
    std::shared_ptr<Selection> selection;
};

// Never destroyed, as the program may make methods while it exits.
DynamicSelection& dynamic_selection() {
    static auto& only = *new DynamicSelection;
    return only;
}

// The parts of the one method that a constructor is passing through.
struct Offer {
    std::shared_ptr<Selection> selection;
    std::array<std::vector<uint8_t>, static_cast<size_t>(Part::count)> parts;

    std::vector<uint8_t>& operator[](Part part) { return parts[static_cast<size_t>(part)]; }
};

// Null if nothing is being traced.
Offer* open_offer() noexcept try {
    auto offer = std::make_unique<Offer>();
    {
        const std::lock_guard lock(dynamic_selection().mutex);
        offer->selection = dynamic_selection().selection;
    }
    (*offer)[Part::enter_signature] = enter_probe_signature();
    (*offer)[Part::leave_signature] = leave_probe_signature();
    return offer->selection ? offer.release() : nullptr;
} catch (const std::exception&) {
    return nullptr;
}

void close_offer(Offer* offer) noexcept { delete offer; }

// Null without memory, which makes the copy throw.
uint8_t* room_for(Offer* offer, Part part, int32_t size) noexcept try {
    (*offer)[part].reserve(std::max(size, 1));
    (*offer)[part].resize(size);
    return (*offer)[part].data();
} catch (const std::exception&) {
    return nullptr;
}

uint8_t* bytes_of_part(Offer* offer, Part part) noexcept { return (*offer)[part].data(); }
int32_t size_of_part(Offer* offer, Part part) noexcept { return static_cast<int32_t>((*offer)[part].size()); }

// The new maximum stack, or 0 if the method stays as it is.
int32_t rewrite_offer(Offer* offer, int32_t max_stack, SignatureToken enter, SignatureToken leave) noexcept try {
    Offer& parts = *offer;
    const std::vector<uint8_t>& name = parts[Part::name];
    DynamicBody body{to_utf8({reinterpret_cast<const char16_t*>(name.data()), name.size() / sizeof(char16_t)}),
                     std::move(parts[Part::signature]),
                     std::move(parts[Part::code]),
                     std::move(parts[Part::locals]),
                     std::move(parts[Part::exceptions]),
                     static_cast<uint32_t>(max_stack)};
    if (body.exception_section.empty()) body.exception_section = il::exception_section_of(parts[Part::clauses]);
    if (!add_probes_if_wanted(body, {enter, leave}, *offer->selection)) return 0;
    parts[Part::code] = std::move(body.code);
    parts[Part::locals] = std::move(body.locals);
    parts[Part::exceptions] = std::move(body.exception_section);
    return static_cast<int32_t>(body.max_stack);
} catch (const std::exception&) {
    return 0;
}

// Throws HResultError for a member that is not there.
class ResolverPatch {
public:
    explicit ResolverPatch(MethodEditor& constructor)
        : editor_(constructor), body_(constructor.body()), tokens_(constructor.tokens()) {}

    void apply() {
        const il::Label guarded = body_.new_label(), handler = body_.new_label(), close = body_.new_label();
        const il::Label start = body_.new_label(), unchanged = body_.new_label(), done = body_.new_label();
        for (const auto at : body_.positions_of(il::Op::ret)) body_.replace(at, {br(start)});
        body_.append(Code{start} + native(&open_offer) + Code{store(offer_), load(offer_), brfalse(done), guarded} +
                     pass_parts() + pass_clauses(unchanged) + rewrite(unchanged) + take_parts_back() +
                     Code{unchanged, leave(close), handler, pop(), leave(close), close, load(offer_)} +
                     native(&close_offer) + Code{done, ret()});
        body_.regions.push_back(
            {il::RegionKind::typed_catch, guarded, handler, handler, close, {}, type("System.Object")});
    }

private:
    Code pass_parts() {
        const Token name = method("System.Reflection.MemberInfo", "get_Name", instance(ElementType::string));
        const Token to_chars = method("System.String", "ToCharArray", instance(chars_));
        const Token resolve = method(scope_, "ResolveSignature", instance(bytes_, {ElementType::i4, ElementType::i4}));
        return pass(Part::name, own("m_method") + Code{callvirt(name), callvirt(to_chars)}, chars_, 2) +
               pass(Part::signature, own("m_scope") + Code{ldc_i4(own_signature_token), ldc_i4(0), callvirt(resolve)}) +
               pass(Part::code, own("m_code")) + pass(Part::locals, own("m_localSignature")) +
               pass(Part::exceptions, own("m_exceptionHeader"));
    }

    // An ILGenerator has its regions as objects, which the resolver spells out one at a time.
    Code pass_clauses(il::Label give_up) {
        const TypeSignature out = TypeSignature::by_ref(ElementType::i4);
        const Token count = method(dynamic_resolver, "GetCodeInfo", instance(bytes_, {out, out, out}));
        const Token spell = method(dynamic_resolver, "GetEHInfo",
                                   instance(ElementType::void_type, {ElementType::i4, TypeSignature::ptr({})}));
        const il::Local unused = local(ElementType::i4), left = local(ElementType::i4), clauses = local(ElementType::i);
        const il::Label next = body_.new_label(), done = body_.new_label();
        return part(Part::exceptions) + native(&size_of_part) +
               Code{brtrue(done), ldarg_0(), load_address(unused), load_address(unused), load_address(left),
                    call(count),  pop()} +
               part(Part::clauses) + Code{load(left), ldc_i4(clause_size), mul()} + native(&room_for) +
               Code{store(clauses), load(clauses), brfalse(give_up)} +
               Code{next, load(left), brfalse(done), load(left), ldc_i4(1), sub(), store(left)} +
               Code{ldarg_0(), load(left), load(clauses), load(left), ldc_i4(clause_size), mul(), add(), call(spell)} +
               Code{br(next), done};
    }

    Code rewrite(il::Label unchanged) {
        const Token token_for = method(scope_, "GetTokenFor", instance(ElementType::i4, {bytes_}));
        const il::Local on_enter = local(bytes_), on_leave = local(bytes_);
        return take(Part::enter_signature, on_enter) + take(Part::leave_signature, on_leave) + Code{load(offer_)} +
               own("m_stackSize") + own("m_scope") + Code{load(on_enter), callvirt(token_for)} + own("m_scope") +
               Code{load(on_leave), callvirt(token_for)} + native(&rewrite_offer) +
               Code{store(max_stack_), load(max_stack_), brfalse(unchanged)};
    }

    Code take_parts_back() {
        const il::Local code = local(bytes_), locals = local(bytes_), exceptions = local(bytes_);
        const auto set = [&](const char* name, il::Local value) {
            return Code{ldarg_0(), load(value), stfld(field(name))};
        };
        return take(Part::code, code) + take(Part::locals, locals) + take(Part::exceptions, exceptions) +
               set("m_code", code) + set("m_localSignature", locals) + set("m_exceptionHeader", exceptions) +
               set("m_stackSize", max_stack_);
    }

    // if (array != null) Marshal.Copy(array, 0, room_for(...), array.Length)
    Code pass(Part which, const Code& array, const TypeSignature& array_type, int32_t item_size) {
        const Token copy =
            method(marshal_, "Copy",
                   MethodSignature::static_method({}, {array_type, ElementType::i4, ElementType::i, ElementType::i4}));
        const il::Local held = local(array_type);
        const il::Label done = body_.new_label();
        const Code length{load(held), ldlen(), conv_i4()};
        return array + Code{store(held), load(held), brfalse(done), load(held), ldc_i4(0)} + part(which) + length +
               Code{ldc_i4(item_size), mul()} + native(&room_for) + length + Code{call(copy), done};
    }

    Code pass(Part which, const Code& array) { return pass(which, array, bytes_, 1); }

    // Marshal.Copy(bytes_of_part(...), array = new byte[size_of_part(...)], 0, array.Length)
    Code take(Part which, il::Local array) {
        const Token copy =
            method(marshal_, "Copy",
                   MethodSignature::static_method({}, {ElementType::i, bytes_, ElementType::i4, ElementType::i4}));
        return part(which) + native(&size_of_part) + Code{newarr(type("System.Byte")), store(array)} + part(which) +
               native(&bytes_of_part) + Code{load(array), ldc_i4(0), load(array), ldlen(), conv_i4(), call(copy)};
    }

    Code part(Part which) const { return {load(offer_), ldc_i4(static_cast<int32_t>(which))}; }
    Code own(const char* name) const { return {ldarg_0(), ldfld(field(name))}; }
    Code native(auto* function) const { return tokens_.native_call(function).value(); }
    il::Local local(const TypeSignature& of) { return editor_.add_local(of).value(); }

    static MethodSignature instance(const TypeSignature& result, std::vector<TypeSignature> parameters = {}) {
        return MethodSignature::instance_method(result, std::move(parameters));
    }
    TypeDefToken type(std::string_view name) const {
        return tokens_.importer().find_type_def_by_name(name).expect(name);
    }
    Token field(const char* name) const {
        return tokens_.importer().find_field(type(dynamic_resolver), name).expect(name);
    }
    Token method(std::string_view owner, const char* name, const MethodSignature& signature) const {
        return tokens_.importer()
            .find_method(type(owner), name, write_method_signature(signature).value())
            .expect(name);
    }

    MethodEditor& editor_;
    il::Body& body_;
    const ModuleTokens& tokens_;
    const std::string_view scope_ = "System.Reflection.Emit.DynamicScope";
    const std::string_view marshal_ = "System.Runtime.InteropServices.Marshal";
    const TypeSignature bytes_ = TypeSignature::sz_array(ElementType::u1);
    const TypeSignature chars_ = TypeSignature::sz_array(ElementType::char_type);
    const il::Local offer_ = local(ElementType::i);
    const il::Local max_stack_ = local(ElementType::i4);
};

}  // namespace

il::Outcome<> offer_dynamic_methods(MethodEditor& constructor) {
    ResolverPatch(constructor).apply();
    return ok;
}

void set_dynamic_method_selection(std::shared_ptr<Selection> selection) {
    const std::lock_guard lock(dynamic_selection().mutex);
    dynamic_selection().selection = std::move(selection);
}

}  // namespace clrscope::agent
