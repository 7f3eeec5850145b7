// Describes classes and reads their static fields, inside the callback for the subject's next exception.
#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class ClassReader : public TestProfiler {
    Status initialize(const Runtime& runtime) override { return runtime.set_event_mask(EventMask::monitor_exceptions); }

    void checkpoint(std::string_view name, Values values) override {
        requests_.emplace_back(name, std::vector(values.begin(), values.end()));
    }

    Status exception_thrown(ObjectId) override {
        for (const auto& [name, values] : std::exchange(requests_, {})) {
            if (name == "class") describe(ClassId{values[0]});
            if (name == "field") read_static(ClassId{values[0]}, static_cast<FieldDefToken>(values[1]));
        }
        return ok;
    }

    void describe(ClassId id) const {
        const ClassIdInfo plain = runtime().get_class_id_info(id).value();
        const Result<ClassIdInfo2> info = runtime().get_class_id_info2(id);
        const auto array = runtime().is_array_class(id).value();
        const Result<ClassLayout> layout = runtime().get_class_layout(id);
        Json facts{{"id", id},
                   {"plain", {plain.module, plain.token}},
                   {"info", info.status()},
                   {"array", array ? Json{array->element_type, array->element_class, array->rank} : Json()},
                   {"layout", layout.status()},
                   {"box", runtime().get_box_class_layout(id)}};
        if (info) {
            facts["info"] = {info->module, info->token, info->parent, info->type_arguments};
            facts["from_token"] = runtime().get_class_from_token(info->module, info->token);
            facts["from_arguments"] = instantiate(*info, info->type_arguments);
            facts["from_too_many"] = instantiate(*info, std::vector(info->type_arguments.size() + 1, info->parent));
            facts["from_none"] = instantiate(*info, {ClassId{}, ClassId{}});
        }
        if (layout) {
            facts["layout"] = layout->size;
            facts["fields"] = Json::array();
            for (const auto& [field, offset] : layout->fields) facts["fields"].push_back({field, offset});
        }
        note("class", facts);
    }

    Result<ClassId> instantiate(const ClassIdInfo& generic, const std::vector<ClassId>& arguments) const {
        return runtime().get_class_from_token_and_type_args(generic.module, generic.token, arguments);
    }

    void read_static(ClassId owner, FieldDefToken field) const {
        const Runtime& clr = runtime();
        const ThreadId thread = clr.get_current_thread_id().value();
        const AppDomainId domain = clr.get_thread_app_domain(thread).value();
        const auto read = [](const Result<Address>& address) {
            return address ? Json(read_at<std::int64_t>(*address)) : Json(address.status());
        };
        note("field", {{"token", field},
                       {"kind", clr.get_static_field_info(owner, field)},
                       {"domain", read(clr.get_app_domain_static_address(owner, field, domain))},
                       {"thread", read(clr.get_thread_static_address(owner, field, thread))},
                       {"thread2", read(clr.get_thread_static_address2(owner, field, domain, thread))},
                       {"rva", read(clr.get_rva_static_address(owner, field))}});
    }

    std::vector<std::pair<std::string, std::vector<std::uint64_t>>> requests_;
};

TEST_PROFILER(ClassReader, "classes");

}  // namespace
}  // namespace clrscope::tests
