// Asks Mono about its images, classes, methods and objects.
#include "clrscope/mono/handles.h"

#include <memory>

#include "clrscope/text.h"
#include "mono/api.h"
#include "mono/debug_info.h"

namespace clrscope::mono {
namespace {

std::string_view view_of(const char* text) { return text ? text : ""; }

template <class Item>
std::vector<Item> items_of(void* owner, void* (*next)(void*, void**)) {
    std::vector<Item> items;
    void* position = nullptr;
    while (void* const item = owner ? next(owner, &position) : nullptr) items.emplace_back(item);
    return items;
}

auto header_of(void* method) {
    return std::unique_ptr<void, void (*)(void*)>(api.method_get_header(method), api.metadata_free_mh);
}

}  // namespace

std::string_view Image::name() const { return view_of(api.image_get_name(raw())); }
std::string_view Image::path() const { return view_of(api.image_get_filename(raw())); }
bool Image::is_dynamic() const { return api.image_is_dynamic(raw()) != 0; }

Image Assembly::image() const { return Image(api.assembly_get_image(raw())); }

ElementType Type::element() const { return static_cast<ElementType>(api.type_get_type(raw())); }
bool Type::is_by_ref() const { return api.type_is_byref(raw()) != 0; }
Class Type::get_class() const { return Class(api.class_from_mono_type(raw())); }
std::string Type::name() const { return take_text(api.type_get_name(raw())); }

std::string_view Field::name() const { return view_of(api.field_get_name(raw())); }
Type Field::type() const { return Type(api.field_get_type(raw())); }
std::uint32_t Field::offset() const { return api.field_get_offset(raw()); }

bool Field::is_static() const {
    return has_flags(static_cast<FieldAttributes>(api.field_get_flags(raw())), FieldAttributes::static_field);
}

std::string_view Class::name() const { return view_of(api.class_get_name(raw())); }
std::string_view Class::name_space() const { return view_of(api.class_get_namespace(raw())); }
Image Class::image() const { return Image(api.class_get_image(raw())); }
Token Class::token() const { return Token(api.class_get_type_token(raw())); }
Type Class::type() const { return Type(api.class_get_type(raw())); }
Class Class::parent() const { return Class(api.class_get_parent(raw())); }
Class Class::enclosing() const { return Class(api.class_get_nesting_type(raw())); }
bool Class::is_value_type() const { return api.class_is_valuetype(raw()) != 0; }
std::uint32_t Class::value_size() const { return api.class_value_size(raw(), nullptr); }
std::vector<Field> Class::fields() const { return items_of<Field>(raw(), api.class_get_fields); }

Class Class::array_element() const {
    return Class(api.class_get_rank(raw()) != 0 ? api.class_get_element_class(raw()) : nullptr);
}

Method Class::find_method(const char* name, int parameter_count) const {
    return Method(api.class_get_method_from_name(raw(), name, parameter_count));
}

std::string_view Method::name() const { return view_of(api.method_get_name(raw())); }
std::string Method::full_name() const { return take_text(api.method_full_name(raw(), 1)); }
Class Method::get_class() const { return Class(api.method_get_class(raw())); }
Token Method::token() const { return Token(api.method_get_token(raw())); }

// A signature is null if a type in it cannot be loaded.
bool Method::has_this() const {
    void* const signature = api.method_signature(raw());
    return signature && api.signature_is_instance(signature) != 0;
}

std::vector<Type> Method::parameters() const {
    return items_of<Type>(api.method_signature(raw()), api.signature_get_params);
}

std::vector<std::string> Method::parameter_names() const {
    std::vector<const char*> names(parameters().size());
    if (!names.empty()) api.method_get_param_names(raw(), names.data());
    std::vector<std::string> copies;
    copies.reserve(names.size());
    for (const char* const each : names) copies.emplace_back(view_of(each));
    return copies;
}

Type Method::result() const {
    void* const signature = api.method_signature(raw());
    return Type(signature ? api.signature_get_return_type(signature) : nullptr);
}

// A header's types are freed with it. Their classes' own types stay.
std::vector<Type> Method::locals() const {
    const auto header = header_of(raw());
    std::uint32_t count = 0;
    std::int32_t are_zeroed = 0;
    void** const types = header ? api.method_header_get_locals(header.get(), &count, &are_zeroed) : nullptr;
    std::vector<Type> lasting;
    for (std::uint32_t each = 0; each < count; ++each) {
        const Type type(types[each]);
        lasting.push_back(type.is_by_ref() ? Type(api.class_get_byref_type(type.get_class().raw()))
                                           : type.get_class().type());
    }
    return lasting;
}

bool Method::zeroes_locals() const {
    const auto header = header_of(raw());
    std::uint32_t count = 0;
    std::int32_t are_zeroed = 0;
    if (header) api.method_header_get_locals(header.get(), &count, &are_zeroed);
    return are_zeroed != 0;
}

std::vector<std::uint8_t> Method::il() const {
    const auto header = header_of(raw());
    std::uint32_t size = 0, max_stack = 0;
    const std::uint8_t* const code = header ? api.method_header_get_code(header.get(), &size, &max_stack) : nullptr;
    return {code, code + size};
}

Class VTable::get_class() const { return Class(api.vtable_class(raw())); }
Domain VTable::domain() const { return Domain(api.vtable_domain(raw())); }
void VTable::set_static(Field field, const void* value) const { api.field_static_set_value(raw(), field.raw(), value); }

Class Object::get_class() const { return Class(api.object_get_class(raw())); }
Domain Object::domain() const { return Domain(api.object_get_domain(raw())); }
std::size_t Object::size() const { return api.object_get_size(raw()); }

GcHandle Object::weak_handle() const { return GcHandle{api.gchandle_new_weakref(raw(), 0)}; }
bool has_target(GcHandle handle) { return api.gchandle_get_target(static_cast<uint32_t>(handle)) != nullptr; }
void free_handle(GcHandle handle) { api.gchandle_free(static_cast<uint32_t>(handle)); }

std::string Object::text() const {
    return to_utf8({api.string_chars(raw()), static_cast<std::size_t>(api.string_length(raw()))});
}

Method CompiledCode::method() const { return Method(api.jit_info_get_method(raw())); }
Address CompiledCode::start() const { return reinterpret_cast<Address>(api.jit_info_get_code_start(raw())); }
std::size_t CompiledCode::size() const { return api.jit_info_get_code_size(raw()); }

std::vector<IlOffset> CompiledCode::il_offsets() const {
    if (api.debug_enabled() == 0) return {};
    const auto info = find_debug_info(method());
    if (!info || info->code_start != start()) return {};
    return {info->lines, info->lines + info->line_count};
}

Domain Domain::root() { return Domain(api.get_root_domain()); }
Domain Domain::current() { return Domain(api.domain_get()); }
int Domain::id() const { return api.domain_get_id(raw()); }

CompiledCode Domain::code_at(Address address) const {
    return CompiledCode(api.jit_info_table_find(raw(), reinterpret_cast<void*>(address)));
}

}  // namespace clrscope::mono
