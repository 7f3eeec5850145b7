// Reads the modules that the subject names, and asks what a walk through the rows does not.
#include <clrscope/com/metadata_import.h>
#include <clrscope/metadata_assembly_import.h>
#include <clrscope/signature.h>

#include "metadata_rows.h"

namespace clrscope::tests {
namespace {

class MetadataReading : public TestProfiler {
    void checkpoint(std::string_view name, Values values) override {
        on_native_thread([&] {
            if (name != "questions") return note("rows", {name, metadata_rows(metadata_of(runtime(), name))});
            const MetaDataImport importer = metadata_of(runtime(), "Subjects.dll");
            ask_about_attributes(importer, Token(values[0]));
            ask_about_references(importer);
            ask_wrongly(importer, Token(values[0]));
            page_through_lists(importer);
            for (const std::uint32_t row : {0, 0xffffff}) ask_about_absent_rows(importer, row);
        });
    }

    static void ask_about_attributes(const MetaDataImport& importer, Token type) {
        const auto value = [&](std::string_view name) {
            const auto blob = *importer.get_custom_attribute_by_name(type, name);
            return blob ? Json(*blob) : Json();
        };
        const TypeDefToken attribute = *importer.find_type_def_by_name("Subjects.Specimens.LabelAttribute");
        const MethodDefToken constructor = *importer.find_method(attribute, ".ctor");
        note("attributes", {{"label", value("Subjects.Specimens.LabelAttribute")},
                            {"absent", value("System.ObsoleteAttribute")},
                            {"labels", importer.enum_custom_attributes({}, constructor)},
                            {"labels_of_type", importer.enum_custom_attributes(type, constructor)},
                            {"minimum", importer.enum_permission_sets({}, SecurityAction::request_minimum)},
                            {"demanded", importer.enum_permission_sets({}, SecurityAction::demand)}});
    }

    void ask_about_references(const MetaDataImport& importer) const {
        const MetaDataImport core = metadata_of(runtime(), "System.Private.CoreLib.dll");
        const auto reference_to = [&](std::string_view name) {
            for (const TypeRefToken type : *importer.enum_type_refs()) {
                if (importer.get_type_ref_props(type)->name == name) return type;
            }
            throw std::invalid_argument(std::string(name));
        };
        const ResolvedTypeRef resolved = *importer.resolve_type_ref(reference_to("System.Version"));
        note("resolved", {resolved.scope.get_scope_props()->name, resolved.type});
        note("unresolved", importer.resolve_type_ref(reference_to("System.Reflection.Metadata.BlobReader")).status());

        MethodSignature native = MethodSignature::static_method(ElementType::i4);
        note("convention", importer.get_native_call_conv_from_sig(*write_method_signature(native)));
        native.result.modifiers = {{reference_to("System.Runtime.CompilerServices.CallConvCdecl")}};
        note("convention", importer.get_native_call_conv_from_sig(*write_method_signature(native)));
        note("has_pe_kind", importer.get_pe_kind()->has_value());
    }

    static void ask_wrongly(const MetaDataImport& importer, Token type) {
        const Token past_the_end(Token(importer.enum_type_defs()->back()).value() + 1);
        const std::array<std::uint8_t, 3> cut_short{0x00, 0x7f, 0x01};
        note("valid", {importer.is_valid_token(type), importer.is_valid_token(past_the_end)});
        note("failures",
             {{"past the end", importer.get_type_def_props(*past_the_end.as<TypeDefToken>()).status()},
              {"absent type", importer.find_type_def_by_name("No.Such.Type").status()},
              {"type as member", importer.get_member_props(type).status()},
              {"zero in name", importer.find_type_def_by_name({"Subjects.Truth\0x", 16}).status()},
              {"huge name", importer.find_type_def_by_name(std::string(8'000'000, 'x')).status()},
              {"cut signature", importer.get_native_call_conv_from_sig(cut_short).status()},
              {"assemblies", importer.as<MetaDataAssemblyImport>()->find_assemblies_by_name("", "", "A").status()}});
    }

    // Notes the places in this list of the questions that got an answer, other than an empty list.
    static void ask_about_absent_rows(const MetaDataImport& importer, std::uint32_t row) {
        Json answered = Json::array();
        int place = 0;
        const auto ask = [&]<class View, class Answer, class Asked>(Result<Answer> (View::*question)(Asked) const) {
            const Asked token{static_cast<std::uint32_t>(kind_to_ask(Asked{})) << 24 | row};
            const Result<Answer> answer = (*importer.as<View>().*question)(token);
            bool is_answered = answer.has_value();
            if constexpr (requires { answer->capacity(); }) is_answered = is_answered && !answer->empty();
            if (is_answered) answered.push_back(place);
            ++place;
        };
        using In = MetaDataImport;
        using Manifest = MetaDataAssemblyImport;
        [&](auto... questions) {
            (ask(questions), ...);
        }(&In::get_module_ref_props, &In::get_user_string, &In::get_sig_from_token, &In::get_name_from_token,
          &In::get_nested_class_props, &In::get_class_layout, &In::enum_interface_impls, &In::get_interface_impl_props,
          &In::resolve_type_ref, &In::get_type_spec_from_token, &In::get_member_props, &In::get_rva,
          &In::get_pinvoke_map, &In::get_method_props, &In::enum_method_impls, &In::get_field_props,
          &In::get_member_ref_props, &In::enum_params, &In::get_param_props, &In::enum_properties,
          &In::get_property_props, &In::enum_events, &In::get_event_props, &In::enum_method_semantics,
          &In::enum_generic_params, &In::get_generic_param_props, &In::enum_generic_param_constraints,
          &In::get_generic_param_constraint_props, &In::get_method_spec_props, &In::get_custom_attribute_props,
          &In::get_permission_set_props, &Manifest::get_assembly_props, &Manifest::get_assembly_ref_props,
          &Manifest::get_file_props, &Manifest::get_exported_type_props, &Manifest::get_manifest_resource_props,
          &In::get_type_def_props, &In::get_type_ref_props, &In::enum_members, &In::enum_methods, &In::enum_fields);
        note("answered", answered);
    }

    static TokenKind kind_to_ask(Token) { return TokenKind::method_def; }
    static TokenKind kind_to_ask(TypedToken auto token) { return detail::kind_of(token); }

    static void page_through_lists(const MetaDataImport& importer) {
        MetaDataEnum types(importer);
        const auto next_type = [&] {
            TypeDefToken type{};
            std::uint32_t count = 0;
            Status(importer.raw().call(&com::IMetaDataImport::enum_type_defs, types.handle(), &type, 1U, &count))
                .check();
            return type;
        };
        Json seen = {next_type(), *importer.count_enum(types)};
        importer.reset_enum(types, 3).check();
        seen.push_back(next_type());
        seen.push_back(importer.reset_enum(types, *importer.count_enum(types) + 1));
        importer.close_enum(types);
        seen.push_back(next_type());
        note("paging", seen);
    }
};

TEST_PROFILER(MetadataReading, "metadata_reading");

}  // namespace
}  // namespace clrscope::tests
