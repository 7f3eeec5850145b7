// Defines the runtime's functions and modules in a recording, with their names.
#include "agent/coreclr/methods.h"

#include <algorithm>

#include "agent/coreclr/loaded_image.h"
#include "clr/imported_names.h"
#include "metadata/describe.h"

namespace clrscope::agent {
namespace {

// Generic recursion can nest type arguments without end.
constexpr int deepest_type_argument = 6;

bool has_flag(const ModuleInfo2& info, ModuleFlags flag) { return (info.flags & flag) != ModuleFlags::none; }

}  // namespace

const Methods::Method& Methods::define(FunctionId function) {
    const auto [entry, is_new] = methods_.try_emplace(function);
    if (is_new) entry->second.id = definitions_.define(describe(function, entry->second));
    return entry->second;
}

IlOutline Methods::outline_of(FunctionId function) {
    const auto info = runtime_.get_function_info(function);
    const Module* const module = info ? &module_of(info->module) : nullptr;
    if (!module || !module->in_image) return {};
    return outline_in_image(module->image, module->in_image->tables(), static_cast<uint32_t>(info->token));
}

bool Methods::has_replaced_body(FunctionId function) {
    const auto info = runtime_.get_function_info(function);
    const Module* const module = info ? &module_of(info->module) : nullptr;
    if (!module || !module->in_image) return false;
    const uint32_t row = metadata::row_of(static_cast<uint32_t>(info->token));
    const Bytes own = module->image.from(module->in_image->tables().number(metadata::columns::method_rva, row));
    if (own.empty()) return false;
    const auto current = runtime_.get_il_function_body(info->module, info->token);
    return current && current->data() != own.data();
}

bool Methods::forget(const RuntimeEvents::Unloaded& unloaded) {
    const size_t before = methods_.size();
    for (const FunctionId function : unloaded.dynamic_methods) methods_.erase(function);
    if (!unloaded.modules.empty())
        std::erase_if(methods_, [](const auto& entry) { return entry.second.may_die_with_any_module; });
    for (const ModuleId module : unloaded.modules) {
        if (modules_.erase(module) == 0) continue;
        std::erase_if(methods_,
                      [&](const auto& entry) { return std::ranges::count(entry.second.modules, module) != 0; });
    }
    return methods_.size() != before;
}

Methods::Module& Methods::module_of(ModuleId id) {
    const auto [entry, is_new] = modules_.try_emplace(id);
    Module& module = entry->second;
    if (!is_new) return module;

    recording::ModuleRecord record{.managed = true};
    if (const auto info = runtime_.get_module_info2(id)) {
        if (has_flag(*info, ModuleFlags::disk)) record.path = info->name;
        read_image(*info, module, record);
        if (!module.in_image) record.name = runtime_.get_assembly_info(info->assembly).value_or({}).name;
    }
    module.id = definitions_.define(record);
    module.is_core_library = record.name == "System.Private.CoreLib";
    return module;
}

void Methods::read_image(const ModuleInfo2& info, Module& module, recording::ModuleRecord& record) const {
    const auto layout = has_flag(info, ModuleFlags::flat_layout) ? metadata::Layout::flat : metadata::Layout::mapped;
    const auto loaded = image_at(memory_, info.base_address, layout);
    if (!loaded) return;
    const auto tables = loaded->image.metadata().and_then(metadata::Tables::parse);
    if (!tables) return;
    record.name = tables->assembly_name().value_or("");
    record.identity = tables->mvid().value_or("");
    record.pdb_id = loaded->image.pdb_id();
    module.image = loaded->image;
    module.in_image = std::make_unique<metadata::TableNames>(*tables);
}

// Asking the runtime leaves a module's metadata larger and slower for good. So it is asked only about what no image
// holds: emitted code and hot reload's additions, whose metadata is in that form already.
template <class Question>
auto Methods::ask_metadata(ModuleId id, Question question) {
    Module& module = module_of(id);
    if (module.in_image) {
        if (auto answer = question(*module.in_image)) return answer;
    }
    if (!module.from_runtime) {
        auto import = runtime_.get_module_meta_data(id);
        if (!import) return decltype(question(*module.in_image))(fail("the module has no metadata"));
        module.from_runtime = std::make_unique<clr::ImportedNames>(std::move(*import));
    }
    return question(*module.from_runtime);
}

recording::MethodRecord Methods::describe(FunctionId function, Method& method) {
    recording::MethodRecord record;
    record.description.compiled.name = "[unknown]";
    method.is_dynamic = runtime_.is_function_dynamic(function).value_or(false);
    if (method.is_dynamic) {
        if (const auto info = runtime_.get_dynamic_function_info(function)) {
            method.modules = {info->module};
            record.module = module_of(info->module).id;
            record.description.compiled.name = info->name;
        }
        return record;
    }

    const auto info = runtime_.get_function_info2(function);
    method.may_die_with_any_module = !info || info->class_id == ClassId{};
    if (!info) return record;
    method.modules = {info->module};
    method.is_of_core_library = module_of(info->module).is_core_library;
    record.module = module_of(info->module).id;
    record.token = static_cast<uint32_t>(info->token);
    const auto described =
        ask_metadata(info->module, [&](const auto& names) { return describe_method(names, record.token); });
    if (described) record.description = *described;
    method.has_parameters = !record.description.compiled.parameters.empty();
    record.method_arguments = names_of(info->type_arguments, method, 0);
    if (info->class_id != ClassId{}) {
        record.type_arguments =
            names_of(runtime_.get_class_id_info2(info->class_id).value_or({}).type_arguments, method, 0);
    }
    return record;
}

std::vector<std::string> Methods::names_of(const std::vector<ClassId>& types, Method& user, int depth) {
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const ClassId type : types) names.push_back(name_of(type, user, depth));
    return names;
}

std::string Methods::name_of(ClassId type, Method& user, int depth) {
    const auto unknown = [&] {
        user.may_die_with_any_module = true;
        return "?";
    };
    if (type == ClassId{} || depth > deepest_type_argument) return unknown();
    if (const auto array = runtime_.is_array_class(type).value_or(std::nullopt)) {
        return name_of(array->element_class, user, depth + 1) + "[" + std::string(std::max(array->rank, 1U) - 1, ',') +
               "]";
    }
    const auto info = runtime_.get_class_id_info2(type);
    if (!info) return unknown();
    if (std::ranges::count(user.modules, info->module) == 0) user.modules.push_back(info->module);

    std::string name = ask_metadata(info->module, [&](const auto& names) {
                           return metadata_type_name(names, static_cast<uint32_t>(info->token));
                       }).value_or("?");
    char separator = '[';
    for (const std::string& argument : names_of(info->type_arguments, user, depth + 1)) {
        name += std::exchange(separator, ',') + argument;
    }
    return info->type_arguments.empty() ? name : name + "]";
}

}  // namespace clrscope::agent
