// The assemblies that Mono has loaded, as views of their bytes.
#include "agent/mono/loaded_images.h"

#include <link.h>

#include <algorithm>
#include <array>

namespace clrscope::agent {
namespace {

bool is_installed_with_mono(const recording::ModuleRecord& assembly) {
    return assembly.path.find("/lib/mono/") != std::string::npos;
}

// A program that brings its own Mono has the framework among its own files, known by name.
bool is_part_of_mono(const recording::ModuleRecord& assembly, bool has_installed_framework) {
    if (assembly.path.ends_with(".exe")) return false;
    if (is_installed_with_mono(assembly)) return true;
    constexpr std::array families{"mscorlib", "netstandard", "System", "Mono", "Microsoft.CSharp"};
    return !has_installed_framework &&
           std::ranges::any_of(families, [name = assembly.name + '.'](const std::string& family) {
               return name.starts_with(family + '.');
           });
}

}  // namespace

void LoadedImages::add(mono::Image image) {
    const auto pe = metadata::PeImage::parse(image.bytes(), metadata::Layout::flat);
    // An image without a file has a made-up name.
    auto parsed =
        pe ? AssemblyImage::of(*pe, std::string(image.path().starts_with('/') ? image.path() : "")) : std::nullopt;
    if (!parsed) return;
    const auto lock = hold();
    if (parsed->record->name == "mscorlib") has_installed_framework_ = is_installed_with_mono(*parsed->record);
    const bool is_own = !is_part_of_mono(*parsed->record, has_installed_framework_);
    images_[image.raw()] = std::make_shared<LoadedImage>(std::move(*parsed), is_own);
}

void LoadedImages::remove(mono::Image image) {
    const auto lock = hold();
    if (const auto entry = images_.extract(image.raw())) entry.mapped()->is_loaded = false;
}

std::shared_ptr<const LoadedImage> LoadedImages::find(mono::Image image) const {
    const auto lock = hold();
    const auto found = images_.find(image.raw());
    return found == images_.end() ? nullptr : found->second;
}

// Mono opens NAME.dll.so, beside the assembly or in its cache, and closes one that does not fit.
bool is_precompiled(const recording::ModuleRecord& assembly) {
    std::string wanted = std::string(file_name_of(assembly.path)) + ".so";
    const auto is_wanted = [](dl_phdr_info* loaded, size_t, void* name) {
        return file_name_of(loaded->dlpi_name) == *static_cast<std::string*>(name) ? 1 : 0;
    };
    return dl_iterate_phdr(is_wanted, &wanted) != 0;
}

}  // namespace clrscope::agent
