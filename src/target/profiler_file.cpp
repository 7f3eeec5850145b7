// What can be told about anybody's profiler from its file, without running any of it.
#include "target/profiler_file.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/process.h"
#include "clrscope/entry_point.h"
#include "symbols/elf_file.h"
#include "target/mono_module_file.h"
#include "base/linux/proc.h"

namespace clrscope::target {
namespace {

std::optional<Guid> declared_class_id(const symbols::Segments& segments) {
    detail::ClassIdMark mark;
    const std::string_view label(mark.label, sizeof mark.label);
    for (const Bytes segment : segments.loaded) {
        const size_t at = text_of(segment).find(label);
        if (at == std::string_view::npos) continue;
        if (text_of(segment).copy(reinterpret_cast<char*>(&mark), sizeof mark, at) == sizeof mark) return mark.id;
    }
    return std::nullopt;
}

tl::unexpected<Failure> not_a_shared_library(const std::string& path) {
    return fail(
        path + " is not a shared library",
        path.ends_with(".dll")
            ? "Give a .so file for Linux. Publish a profiler in C# with NativeAOT: dotnet publish -p:PublishAot=true"
            : "Give the profiler's .so file. In CMake, make it with clrscope_add_profiler.");
}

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

Expected<ProfilerFile> inspect_profiler(const std::string& path, const std::optional<Guid>& given_class_id) {
    if (access(path.c_str(), R_OK) != 0) {
        const int error = errno;
        return fail("cannot read the profiler " + path + ": " + system_reason(error),
                    error == EACCES ? "Ask its owner for access." : "Give --profiler the path of its .so file.");
    }
    const auto file = symbols::ElfFile::open(path);
    if (!file || !file->is_shared_object()) return not_a_shared_library(path);
    const auto tool = symbols::ElfFile::open(proc_path(0, "exe"));
    if (tool && file->architecture() != tool->architecture()) {
        return fail(path + " is built for another architecture, " + file->architecture(),
                    "Build it for " + tool->architecture() + ".");
    }
    // The program would die of SIGBUS.
    const auto segments = file->segments();
    if (!segments) return fail(path + " is cut short", "Build it or copy it again.");
    if (file->exports("DllGetClassObject") == false) {
        if (segments->has_interpreter) return not_a_shared_library(path);
        const auto for_mono = mono_module_name(*file, path);
        if (!for_mono) return fail(explain_no_entry_point(path));
        return for_mono->map([&](const std::string& name) {
            return ProfilerFile{.path = std::filesystem::absolute(path), .mono_name = name};
        });
    }

    const auto declared = declared_class_id(*segments);
    return choose_class_id(path, declared, given_class_id).map([&](const Guid& class_id) {
        // The program may run in another folder. Links are kept, as a library looks for its dependencies beside them.
        return ProfilerFile{std::filesystem::absolute(path), class_id, declared.has_value()};
    });
}

Failure explain_no_entry_point(const std::string& path) {
    return {path + " does not export DllGetClassObject",
            "In C++, add the line CLRSCOPE_PROFILER(Class, \"GUID\"). In C#, mark a method with "
            "[UnmanagedCallersOnly(EntryPoint = \"DllGetClassObject\")]."};
}

}  // namespace clrscope::target
