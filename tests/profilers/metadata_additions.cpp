// Each row is first defined with other values than the test expects, and then changed a column at a time.
#include "metadata_additions.h"

#include <clrscope/metadata_assembly_emit.h>
#include <clrscope/metadata_assembly_import.h>
#include <clrscope/signature.h>

#include "metadata_rows.h"

namespace clrscope::tests {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr auto public_static = MethodAttributes::public_access | MethodAttributes::static_method;
constexpr std::uint8_t op_ldarg_0 = 0x02, op_ldc_i4_s = 0x1f, op_call = 0x28, op_ret = 0x2a, op_ldstr = 0x72;

Bytes static_signature(TypeSignature result, std::vector<TypeSignature> parameters = {}) {
    return *write_method_signature(MethodSignature::static_method(std::move(result), std::move(parameters)));
}

Bytes instance_signature(TypeSignature result, std::vector<TypeSignature> parameters = {}) {
    return *write_method_signature(MethodSignature::instance_method(std::move(result), std::move(parameters)));
}

// The code, the token if there is one, and a return.
void set_tiny_body(const Runtime& runtime, ModuleId module, MethodDefToken method, Bytes code, Token operand = {}) {
    for (int shift = 0; shift < 32 && !operand.is_nil(); shift += 8) code.push_back(operand.value() >> shift);
    code.push_back(op_ret);
    const MethodMemory body = *runtime.get_il_function_body_allocator(module)->alloc(code.size() + 1);
    body.bytes[0] = code.size() << 2 | 2;
    std::ranges::copy(code, body.bytes.begin() + 1);
    runtime.set_il_function_body(module, method, body).check();
}

class TypeMaker {
public:
    TypeMaker(const Runtime& runtime, ModuleId module) : runtime_(runtime), module_(module) {
        add_widget();
        add_constants();
        add_accessors();
        add_generic_method();
        add_native_method();
        add_struct();
        add_to_existing_type();
        add_attributes();
        add_references();
    }

private:
    TypeRefToken system_type(std::string_view name) const { return *out_.define_type_ref_by_name(system_, name); }

    void publish(std::string_view name, Token token) const {
        add_constant(tokens_, name, ElementType::i4, static_cast<std::int32_t>(token.value()));
    }

    FieldDefToken add_constant(TypeDefToken type, std::string_view name, ElementType element, Constant value) const {
        using enum FieldAttributes;
        return *out_.define_field(type, name, public_access | static_field | literal, *write_field_signature(element),
                                  value);
    }

    MethodDefToken add_method(std::string_view name, MethodAttributes attributes, Blob signature, Bytes code,
                              Token operand = {}) const {
        const MethodDefToken method = *out_.define_method(widget_, name, attributes, signature);
        set_tiny_body(runtime_, module_, method, std::move(code), operand);
        return method;
    }

    void add_widget() const {
        using enum MethodAttributes;
        const TypeDefToken shape = *in_.find_type_def_by_name("Subjects.Specimens.IShape");
        out_.set_type_def_props(widget_, {.attributes = TypeAttributes::public_access | TypeAttributes::sealed})
            .check();
        out_.set_type_def_props(widget_, {.extends = object_, .interfaces = {shape}}).check();
        const Bytes plain = instance_signature(ElementType::void_type);
        add_method(".ctor", public_access, plain, {op_ldarg_0, op_call},
                   *out_.define_member_ref(object_, ".ctor", plain));
        const MethodDefToken measure = add_method("Measure", private_access | virtual_method | new_slot | final_method,
                                                  instance_signature(ElementType::i4), {op_ldc_i4_s, 42});
        out_.define_method_impl(widget_, measure, *in_.find_method(shape, "Area")).check();
        note("repeated override", out_.define_method_impl(widget_, measure, *in_.find_method(shape, "Area")));

        const StringToken greeting = *out_.define_user_string(std::string("grüß\0😀", 11) + std::string(300, '!'));
        const MethodDefToken greet = add_method(
            "Greet", private_access, static_signature(ElementType::string, {ElementType::i4, ElementType::string}),
            {op_ldstr}, greeting);
        out_.set_method_impl_flags(greet, MethodImplAttributes::no_inlining).check();
        out_.set_method_props(greet, {.attributes = public_static}).check();
        const ParamDefToken count = *out_.define_param(greet, 1, "n", ParamAttributes::optional, 1);
        out_.set_param_props(count, {.name = "count"}).check();
        out_.set_param_props(count, {.constant = 2}).check();
        out_.define_param(greet, 2, "tail", ParamAttributes::optional, "ü").check();
        publish("Greeting", greeting);
    }

    void add_constants() const {
        using enum ElementType;
        const TypeDefToken type = *out_.define_type_def("Made.Constants", TypeAttributes::public_access, object_);
        const std::pair<ElementType, Constant> constants[] = {{object, nullptr},
                                                              {boolean, true},
                                                              {char_type, u'é'},
                                                              {i1, std::int8_t{-1}},
                                                              {u1, std::uint8_t{255}},
                                                              {i2, std::int16_t{-2}},
                                                              {u2, std::uint16_t{65535}},
                                                              {i4, -3},
                                                              {u4, ~0U},
                                                              {i8, std::int64_t{-1} << 40},
                                                              {u8, ~std::uint64_t{0}},
                                                              {r4, 0.5F},
                                                              {r8, 0.1},
                                                              {string, "größe"},
                                                              {string, ""}};
        char name = 'A';
        for (const auto& [element, value] : constants) add_constant(type, std::string(1, name++), element, value);
        out_.set_field_props(add_constant(type, "Changed", string, "old"), {.constant = "new"}).check();
    }

    void add_accessors() const {
        const auto handler = system_type("System.EventHandler");
        const auto accessor = [&](std::string_view name, TypeSignature parameter) {
            return add_method(name, public_static, static_signature({}, {std::move(parameter)}), {});
        };
        std::vector<MethodDefToken> others(9);
        for (std::size_t i = 0; i < others.size(); ++i)
            others[i] = accessor("Other" + std::to_string(i), ElementType::i4);

        const PropertyToken size = *out_.define_property(
            widget_, "Size", {}, *write_property_signature({.type = ElementType::i4}),
            {.getter = add_number_method(runtime_, module_, out_, widget_, "Read", 3), .others = others}, 4);
        out_.set_property_props(size, {.accessors = {.setter = accessor("Write", ElementType::i4)}}).check();
        out_.set_property_props(size, {.attributes = PropertyAttributes::special_name, .constant = 5}).check();

        const auto subscriber = [&](std::string_view name) {
            return accessor(name, TypeSignature::class_type(handler));
        };
        const EventToken event =
            *out_.define_event(widget_, "Turned", {}, object_,
                               {.add_on = subscriber("Add"), .remove_on = subscriber("Remove"), .others = {others[0]}});
        out_.set_event_props(event, {.event_type = handler}).check();
        out_.set_event_props(event,
                             {.attributes = EventAttributes::special_name, .accessors = {.fire = subscriber("Fire")}})
            .check();
    }

    void add_generic_method() const {
        MethodSignature signature = MethodSignature::static_method(TypeSignature::mvar(0), {TypeSignature::mvar(0)});
        signature.generic_parameter_count = 1;
        const MethodDefToken echo = add_method("Echo", public_static, *write_method_signature(signature), {op_ldarg_0});
        const GenericParamToken parameter = *out_.define_generic_param(
            echo, 0, GenericParamAttributes::reference_type_constraint, "T", {system_type("System.IComparable")});
        out_.set_generic_param_props(parameter, {.name = "TEchoed"}).check();
        publish("EchoOfString", *out_.define_method_spec(echo, *write_method_spec({ElementType::string})));
    }

    void add_native_method() const {
        const MethodDefToken pid = *out_.define_method(widget_, "Pid", public_static, static_signature(ElementType::i4),
                                                       0, MethodImplAttributes::preserve_sig);
        out_.define_pinvoke_map(pid, PinvokeAttributes::call_conv_cdecl, "getppid", *out_.define_module_ref("libnone"))
            .check();
        out_.set_pinvoke_map(pid, {.import_name = "getpid"}).check();
        out_.set_pinvoke_map(pid, {.library = *out_.define_module_ref("libc.so.6")}).check();
    }

    void add_struct() const {
        const TypeDefToken type = *out_.define_nested_type(
            "Part", TypeAttributes::nested_public | TypeAttributes::explicit_layout | TypeAttributes::sealed,
            system_type("System.ValueType"), {}, widget_);
        const auto field = [&](std::string_view name, ElementType element) {
            return *out_.define_field(type, name, FieldAttributes::private_access, *write_field_signature(element));
        };
        const FieldDefToken low = field("Low", ElementType::i4), flag = field("Flag", ElementType::boolean);
        out_.set_field_props(flag, {.attributes = FieldAttributes::public_access}).check();
        out_.set_class_layout(type, {.pack_size = 2, .fields = {{low, 0}, {flag, 6}}, .class_size = 10}).check();
        out_.set_class_layout(type, {.class_size = 12}).check();
        out_.set_field_marshal(flag, Bytes{0x04}).check();
    }

    // New members that share the code and the data of old ones.
    void add_to_existing_type() const {
        const TypeDefToken assorted = *in_.find_type_def_by_name("Subjects.Specimens.Assorted");
        const MethodProps seven = *in_.get_method_props(*in_.find_method(assorted, "Seven"));
        const auto twin = [&](std::string_view name, std::uint32_t rva) {
            return *out_.define_method(assorted, name, public_static, seven.signature, rva);
        };
        twin("Defined", seven.rva);
        out_.set_rva(twin("Set", 0), seven.rva).check();
        out_.set_method_props(twin("Changed", 0), {.rva = seven.rva}).check();
        note("repeated method", twin("Seven", 0) == *in_.find_method(assorted, "Seven"));

        const Blob getter = *runtime_.get_il_function_body(module_, *in_.find_method(assorted, "get_Mapped"));
        std::uint32_t data = 0;
        std::memcpy(&data, &getter[2], sizeof data);  // the operand of its first instruction, ldsflda
        const FieldDefToken field =
            *out_.define_field(assorted, "Aliased", FieldAttributes::public_access | FieldAttributes::static_field,
                               *write_field_signature(ElementType::i4));
        out_.set_field_rva(field, in_.get_rva(Token(data))->rva).check();
        add_number_method(runtime_, module_, out_, {}, "Global", 11);
    }

    void add_attributes() const {
        const MethodDefToken label =
            *in_.find_method(*in_.find_type_def_by_name("Subjects.Specimens.LabelAttribute"), ".ctor");
        const CustomAttributeToken attribute = *out_.define_custom_attribute(widget_, label, Bytes{1, 0, 1, 'a', 0, 0});
        out_.set_custom_attribute_value(attribute, Bytes{1, 0, 2, 'o', 'k', 0, 0}).check();
        const MemberRefToken serializable = *out_.define_member_ref(
            system_type("System.SerializableAttribute"), ".ctor", instance_signature(ElementType::void_type));
        note("flag attribute is nil",
             Token(*out_.define_custom_attribute(widget_, serializable, Bytes{1, 0, 0, 0})).is_nil());
    }

    void add_references() const {
        const MetaDataImport core = metadata_of(runtime_, "System.Private.CoreLib.dll");
        const TypeDefToken version = *core.find_type_def_by_name("System.Version");
        const TypeRefToken imported = *out_.define_import_type(core, version);
        const Bytes parse = static_signature(TypeSignature::class_type(version), {ElementType::string});
        publish("ImportedType", imported);
        publish("ImportedMethod",
                *out_.define_import_member(core, *core.find_method(version, "Parse", parse), imported));
        const Bytes compare = instance_signature(ElementType::i4, {TypeSignature::class_type(version)});
        const MemberRefToken moved =
            *out_.define_member_ref(object_, "CompareTo", *out_.translate_sig_with_scope(core, compare));
        out_.set_parent(moved, imported).check();
        publish("TranslatedMethod", moved);
        const auto widgets = TypeSignature::sz_array(TypeSignature::class_type(widget_));
        publish("TypeSpec", *out_.get_token_from_type_spec(*write_type_spec(widgets)));
        publish("Locals", *out_.get_token_from_sig(*write_locals_signature({ElementType::r4, ElementType::u2})));
    }

    const Runtime& runtime_;
    ModuleId module_;
    MetaDataEmit out_ = *runtime_.get_module_meta_data<MetaDataEmit>(module_);
    MetaDataImport in_ = *out_.as<MetaDataImport>();
    AssemblyRefToken system_ =
        *runtime_.get_module_meta_data<MetaDataAssemblyEmit>(module_)->define_assembly_ref({.name = "System.Runtime"});
    TypeRefToken object_ = system_type("System.Object");
    TypeDefToken tokens_ = *out_.define_type_def("Made.Tokens", TypeAttributes::public_access, object_);
    TypeDefToken widget_ = *out_.define_type_def("Made.Widget", {}, {}, {system_type("System.IDisposable")});
};

}  // namespace

void add_types(const Runtime& runtime, ModuleId module) { const TypeMaker maker(runtime, module); }

MethodDefToken add_number_method(const Runtime& runtime, ModuleId module, const MetaDataEmit& emitter,
                                 TypeDefToken type, std::string_view name, std::uint8_t value) {
    const MethodDefToken method = *emitter.define_method(type, name, public_static, static_signature(ElementType::i4));
    set_tiny_body(runtime, module, method, {op_ldc_i4_s, value});
    return method;
}

void add_to_manifest(const MetaDataEmit& emitter) {
    const MetaDataAssemblyEmit out = *emitter.as<MetaDataAssemblyEmit>();
    const AssemblyToken self = *out.define_assembly({.name = "Ignored"});
    AssemblyProps props = *out.as<MetaDataAssemblyImport>()->get_assembly_props(self);
    props.version = {9, 8, 7, 6};
    props.hash_algorithm = AssemblyHashAlgorithm::sha256;
    out.set_assembly_props(self, props).check();

    const Bytes first{1, 2, 3, 4, 5, 6, 7, 8}, second{0xab, 0xcd};
    const AssemblyRefToken other = *out.define_assembly_ref({.name = "Old",
                                                             .version = {1, 2, 3, 4},
                                                             .culture = std::string(300, 'c'),
                                                             .public_key_or_token = first,
                                                             .hash = first});
    out.set_assembly_ref_props(other, {.name = std::string(400, 'n'), .hash = second}).check();
    out.set_assembly_ref_props(other, {.flags = AssemblyFlags::retargetable}).check();

    const FileToken file = *out.define_file({.name = "data.bin", .hash = first});
    out.set_file_props(file, {.flags = FileFlags::contains_no_meta_data}).check();
    out.set_file_props(file, {.hash = second}).check();

    const ExportedTypeToken type = *out.define_exported_type(
        {.name = "System.Version", .implementation = other, .type_hint = TypeDefToken{0x02000007}});
    out.set_exported_type_props(type, {.implementation = *out.define_assembly_ref({.name = "System.Runtime"})}).check();
    out.set_exported_type_props(type, {.attributes = TypeAttributes::forwarder}).check();

    const ManifestResourceToken resource = *out.define_manifest_resource({.name = "Made.Data", .offset = 16});
    out.set_manifest_resource_props(resource, {.implementation = file}).check();
    out.set_manifest_resource_props(resource, {.flags = ManifestResourceFlags::private_access}).check();
    emitter.set_module_props("Renamed.dll").check();
}

}  // namespace clrscope::tests
