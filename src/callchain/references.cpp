// The assemblies that names are resolved against.
#include "callchain/references.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/path.h"

namespace clrscope::callchain {
namespace {

constexpr uintmax_t largest_assembly = uintmax_t{2} << 30;
constexpr const char* reference_cure = "Give --ref a managed .dll or .exe, or a folder of them.";

std::string in_lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

Expected<std::string> read_image(const std::string& path) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path_of(path), error);
    if (error == std::errc::not_supported) return fail(path + " is neither a file nor a folder", reference_cure);
    if (!error && size > largest_assembly)
        return fail(path + " is past the limit of 2 GB for an assembly", reference_cure);
    return read_file(path);
}

}  // namespace

Expected<References> References::load(const std::vector<std::string>& paths) {
    References references;
    for (const std::string& path : paths) {
        if (std::error_code no_such_folder; std::filesystem::is_directory(path_of(path), no_such_folder)) {
            if (const auto added = references.add_folder(path); !added) return fail(added.error());
            continue;
        }
        const auto is_managed = references.add_file(path);
        if (!is_managed) return fail(is_managed.error());
        if (!*is_managed) return fail(path + " is not a .NET assembly", reference_cure);
    }
    if (!references.assemblies_.empty()) return references;
    if (!references.skipped_.empty()) return fail(references.skipped_[0]);
    return fail("--ref names no .NET assembly",
                std::string(reference_cure) + " Folders inside a folder are not searched.");
}

Expected<bool> References::add_file(const std::string& path) {
    const auto image = read_image(path);
    if (!image) return fail(image.error());
    auto parsed = Assembly::parse(bytes_of(*image));
    if (!parsed) return fail("cannot use " + path + ": " + parsed.error().cause, parsed.error().cure);
    if (!*parsed) return false;

    const Assembly* assembly = assemblies_.emplace_back(std::move(*parsed)).get();
    files_.push_back(path);
    by_name_.try_emplace(in_lower_case(assembly->name()), assembly);
    by_name_.try_emplace(in_lower_case(path_text(path_of(path).stem())), assembly);
    for (std::string& type : assembly->type_names()) by_type_[std::move(type)].push_back(assembly);
    return true;
}

Expected<> References::add_folder(const std::string& path) {
    std::vector<std::string> candidates;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(path_of(path), error)) {
        const std::string ending = in_lower_case(path_text(entry.path().extension()));
        std::error_code broken_link;
        if ((ending == ".dll" || ending == ".exe") && entry.is_regular_file(broken_link)) {
            candidates.push_back(path_text(entry.path()));
        }
    }
    if (error) return fail("cannot list " + path + ": " + system_reason(error.value()), "Ask its owner for access.");
    std::ranges::sort(candidates);
    for (const std::string& file : candidates) {
        if (const auto added = add_file(file); !added) skipped_.push_back(added.error());
    }
    return {};
}

const Assembly* References::named(const std::string& name) const {
    const auto found = by_name_.find(in_lower_case(name));
    return found == by_name_.end() ? nullptr : found->second;
}

std::span<const Assembly* const> References::knowing(const std::string& type) const {
    const auto found = by_type_.find(type);
    if (found == by_type_.end()) return {};
    return found->second;
}

bool References::has_core_library() const {
    const std::vector<std::string> root{"System.Object"};
    return std::ranges::any_of(knowing(root[0]),
                               [&](const Assembly* each) { return each->find_type(root).has_value(); });
}

}  // namespace clrscope::callchain
