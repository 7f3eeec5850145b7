// Adds to the module that loads after the checkpoint "arm", while it loads and later, and then saves it.
#include <clrscope/metadata_assembly_emit.h>
#include <clrscope/signature.h>

#include <fstream>

#include "metadata_additions.h"
#include "metadata_rows.h"

namespace clrscope::tests {
namespace {

class MetadataWriting : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask2(EventMask::monitor_module_loads);
    }

    Status module_load_finished(ModuleId module, Status) override {
        if (!is_armed_ || runtime().get_module_meta_data(module)->get_scope_props()->name != "Subjects.dll") return ok;
        is_armed_ = false;
        copy_ = module;
        add_types(runtime(), module);
        add_to_manifest(*runtime().get_module_meta_data<MetaDataEmit>(module));
        return ok;
    }

    void checkpoint(std::string_view name, Values) override {
        if (name == "arm") is_armed_ = true;
        if (name == "arm") return;
        on_native_thread([&] {
            const MetaDataImport importer = *runtime().get_module_meta_data(copy_);
            const MetaDataEmit emitter = *importer.as<MetaDataEmit>();
            if (name == "late") return add_late(importer, emitter);
            write_wrongly(importer, emitter);
            delete_and_secure(importer, emitter);
            save(importer, emitter);
            ask_what_compilers_ask(importer, emitter);
        });
    }

    void add_late(const MetaDataImport& importer, const MetaDataEmit& emitter) const {
        const Token object = importer.get_type_def_props(*importer.find_type_def_by_name("Made.Widget"))->extends;
        const TypeDefToken type = *emitter.define_type_def("Made.Late", TypeAttributes::public_access, object);
        add_number_method(runtime(), copy_, emitter, type, "Number", 13);
        runtime().apply_meta_data(copy_).check();
    }

    static void write_wrongly(const MetaDataImport& in, const MetaDataEmit& out) {
        const TypeDefToken type = *in.find_type_def_by_name("Made.Widget");
        const MethodDefToken method = *in.find_method(type, "Greet");
        const FieldDefToken text = *in.find_field(*in.find_type_def_by_name("Made.Constants"), "Changed");
        const PropertyToken property = in.enum_properties(type)->front();
        const Blob signature = in.get_method_props(method)->signature;
        const Blob cut = signature.first(signature.size() - 1);
        const TypeDefToken absent{0x02ffffff};
        const Json before = metadata_rows(in);
        note("refusals",
             {{"absent type", out.define_method(absent, "M", {}, signature).status()},
              {"absent interface", out.define_type_def("T", {}, {}, {absent}).status()},
              {"nil interface", out.define_type_def("T", {}, {}, {Token(), type}).status()},
              {"method as base", out.define_type_def("T", {}, method).status()},
              {"method as field", out.set_field_marshal(method, signature)},
              {"nested visibility", out.define_type_def("T", TypeAttributes::nested_public, {}).status()},
              {"absent import", out.define_import_type(in, absent).status()},
              {"event without accessors", out.define_event(type, "E", {}, type, {}).status()},
              {"nil accessor", out.set_property_props(property, {.accessors = {.getter = MethodDefToken{}}})},
              {"empty replacement", out.set_field_props(text, {.constant = ""})},
              {"nameless assembly", out.as<MetaDataAssemblyEmit>()->define_assembly_ref({}).status()},
              {"zero in name", out.define_module_ref({"a\0b", 3}).status()}});
        note("bad signatures",
             {out.define_method(type, "M", {}, {}).status(), out.define_method(type, "M", {}, cut).status(),
              out.define_field(type, "F", {}, signature).status(), out.get_token_from_type_spec({}).status(),
              out.translate_sig_with_scope(in, cut).status()});
        note("huge name", out.define_method(type, std::string(8'000'000, 'x'), {}, signature).status());
        note("refusals changed nothing", metadata_rows(in) == before);
    }

    static void delete_and_secure(const MetaDataImport& in, const MetaDataEmit& out) {
        const TypeDefToken widget = *in.find_type_def_by_name("Made.Widget");
        const TypeDefToken part = *in.find_type_def_by_name("Part", widget);
        out.delete_class_layout(part).check();
        out.delete_field_marshal(*in.find_field(part, "Flag")).check();
        out.delete_pinvoke_map(*in.find_method(widget, "Pid")).check();

        const std::array<std::uint8_t, 3> first{'.', 0, 1}, second{'.', 0, 2};
        out.define_permission_set(widget, SecurityAction::demand, first).check();
        out.set_permission_set_props(widget, SecurityAction::demand, second).check();
    }

    static void ask_what_compilers_ask(const MetaDataImport& in, const MetaDataEmit& out) {
        const TypeDefToken widget = *in.find_type_def_by_name("Made.Widget");
        std::ofstream closed;
        note("not implemented",
             {out.define_security_attribute_set(widget, {}), out.delete_token(widget), out.merge(in), out.merge_end()});
        note("not editable",
             {out.get_delta_save_size().status(), out.save_delta(saved_path("delta")), out.save_delta_to_stream(closed),
              out.save_delta_to_memory().status(), out.reset_enc_log()});
        note("empty delta", out.apply_edit_and_continue(in));
        note("no handler", out.set_handler({}));
    }

    static std::string saved_path(std::string_view way) { return std::getenv("TEST_NOTES") + ("." + std::string(way)); }

    static void save(const MetaDataImport& in, const MetaDataEmit& out) {
        const TypeDefToken widget = *in.find_type_def_by_name("Made.Widget");
        const MethodDefToken promised = *out.define_method(
            widget, "Promised", MethodAttributes::public_access | MethodAttributes::static_method,
            *write_method_signature(MethodSignature::static_method({})), 0, MethodImplAttributes::forward_ref);
        note("unresolved", {in.enum_unresolved_methods(), Json::array({promised})});

        const std::uint32_t earlier_size = *out.get_save_size();
        out.define_user_string("after the size was asked").check();
        // Each save sorts the tables again, which swaps rows that have one key.
        out.save(saved_path("file")).check();
        note("rows", metadata_rows(in));
        std::ofstream stream(saved_path("stream"), std::ios::binary), closed;
        out.save_to_stream(stream).check();
        note("rows", metadata_rows(in));
        const auto bytes = *out.save_to_memory();
        note("rows", metadata_rows(in));
        std::ofstream(saved_path("memory"), std::ios::binary) << std::string(bytes.begin(), bytes.end());
        note("sizes", {earlier_size, out.get_save_size()});
        note("failed saves", {out.save(saved_path("absent") + "/file"), out.save_to_stream(closed)});
    }

    std::atomic<bool> is_armed_ = false;
    ModuleId copy_{};
};

TEST_PROFILER(MetadataWriting, "metadata_writing");

}  // namespace
}  // namespace clrscope::tests
