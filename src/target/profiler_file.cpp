// What can be told about anybody's profiler from its file, without running any of it.
#include "target/profiler_file.h"

#include <cerrno>

#include "base/system_file.h"
#include "clrscope/entry_point.h"
#include "target/library_file.h"
#include "target/system_words.h"

namespace clrscope::target {
namespace {

Expected<Guid> choose_class_id(const std::string& path, const std::optional<Guid>& declared,
                               const std::optional<Guid>& given) {
    if (declared && given && *declared != *given) {
        return fail("wrong class id: " + path + " declares " + to_string(*declared) + ", not " + to_string(*given),
                    "Leave out --clsid.");
    }
    if (declared || given) return declared ? *declared : *given;
    return fail("no class id is known for " + path + ", as it was not built with CLRSCOPE_PROFILER",
                "Add --clsid GUID, with the value that its instructions give for CORECLR_PROFILER.");
}

}  // namespace

std::optional<Guid> class_id_declared_in(Bytes data) {
    detail::ClassIdMark mark;
    const size_t at = text_of(data).find(std::string_view(mark.label, sizeof mark.label));
    if (at == std::string_view::npos ||
        text_of(data).copy(reinterpret_cast<char*>(&mark), sizeof mark, at) != sizeof mark)
        return std::nullopt;
    return mark.id;
}

Expected<ProfilerFile> inspect_profiler(const std::string& path, const std::optional<Guid>& given_class_id) {
    if (!may_read(path)) {
        const int error = errno;
        return fail("cannot read the profiler " + path + ": " + system_reason(error),
                    error == EACCES
                        ? "Ask its owner for access."
                        : std::string("Give --profiler the path of its ") + system_words.library_ending + " file.");
    }
    auto file = read_library_file(path);
    if (!file || !file->mono_name.empty()) return file;
    const auto declared = file->declares_class_id ? std::optional(file->class_id) : std::nullopt;
    return choose_class_id(path, declared, given_class_id).map([&](const Guid& class_id) {
        return ProfilerFile{file->path, class_id, declared.has_value()};
    });
}

Failure explain_no_entry_point(const std::string& path) {
    return {path + " does not export DllGetClassObject",
            "In C++, add the line CLRSCOPE_PROFILER(Class, \"GUID\"). In C#, mark a method with "
            "[UnmanagedCallersOnly(EntryPoint = \"DllGetClassObject\")]."};
}

}  // namespace clrscope::target
