// The wrappers, against fakes that treat buffers as each of the runtime's calls does.
#include <gtest/gtest.h>

#include "fake_runtime.h"

namespace clrscope::fakes {
namespace {

TEST(Runtime, FindsTheHighestVersionAndRefusesLaterCalls) {
    FakeInfo info;
    info.iids = {com::ICorProfilerInfo::iid, com::ICorProfilerInfo7::iid, com::ICorProfilerInfo8::iid};
    info.slots.is_function_dynamic = [](com::Object*, FunctionId, Bool* out) { return *out = Bool{256}, HResult::ok; };
    const Runtime runtime = info.runtime();
    EXPECT_EQ(runtime.info_version(), 8);
    EXPECT_TRUE(runtime.is_function_dynamic(FunctionId{1}).value());
    EXPECT_EQ(runtime.get_code_info4(1).error(), HResult::no_interface);
    EXPECT_EQ(Runtime().get_current_thread_id().error(), HResult::no_interface);
}

// The fakes below take an id as the length of their answer.
TEST(Runtime, ReadsNamesOfAnyLength) {
    FakeInfo info;
    info.slots.get_module_info2 = [](com::Object*, ModuleId id, Address*, U32 capacity, U32* count, char16_t* text,
                                     AssemblyId*, ModuleFlags*) {
        return write_name(std::u16string(std::size_t(id) - 1, u'm'), capacity, count, text)
                   ? HResult::ok
                   : HResult::insufficient_buffer;
    };
    info.slots.get_assembly_info = [](com::Object*, AssemblyId id, U32 capacity, U32* count, char16_t* text,
                                      AppDomainId*, ModuleId*) {
        write_name(std::u16string(std::size_t(id) - 1, u'a'), capacity, count, text);
        return HResult::ok;
    };
    FakeImport import;
    import.slots.get_type_def_props = [](com::Object*, TypeDefToken id, char16_t* text, U32 capacity, U32* count,
                                         TypeAttributes*, Token*) {
        return write_name(std::u16string(std::size_t(id) - 1, u't'), capacity, count, text) ? HResult::ok
                                                                                            : HResult::truncation;
    };
    for (const U32 length : {0, 1, 254, 255, 256, 257, 70000}) {
        EXPECT_EQ(info.runtime().get_module_info2(ModuleId{length + 1})->name, std::string(length, 'm'));
        EXPECT_EQ(info.runtime().get_assembly_info(AssemblyId{length + 1})->name, std::string(length, 'a'));
        EXPECT_EQ(import.importer().get_type_def_props(TypeDefToken{length + 1})->name, std::string(length, 't'));
    }
}

TEST(Runtime, ReadsAListWhoseCountIsOnlyWhatFitted) {
    FakeInfo info;
    info.slots.get_function_info2 = [](com::Object*, FunctionId id, FrameInfo, ClassId*, ModuleId*, MethodDefToken*,
                                       U32 capacity, U32* count, ClassId* arguments) {
        *count = std::min(capacity, U32(id));
        std::fill_n(arguments, *count, ClassId{5});
        return HResult::ok;
    };
    for (const U32 length : {0, 7, 8, 9, 100}) {
        EXPECT_EQ(info.runtime().get_function_info2(FunctionId{length})->type_arguments,
                  std::vector(length, ClassId{5}));
    }
}

TEST(Runtime, RefusesAnAbsurdCount) {
    FakeInfo info;
    info.slots.get_code_info4 = [](com::Object*, Address, U32, U32* count, CodeRange*) {
        return *count = ~0U, HResult::ok;
    };
    EXPECT_EQ(info.runtime().get_code_info4(1).error(), HResult::too_big);
}

TEST(Runtime, NamesAModuleThatIsStillLoading) {
    FakeInfo info;
    info.slots.get_module_info2 = [](com::Object*, ModuleId, Address* base, U32 capacity, U32* count, char16_t* text,
                                     AssemblyId* assembly, ModuleFlags*) {
        write_name(u"/app/Shop.dll", capacity, count, text);
        if (assembly) *assembly = AssemblyId{0xfffffffd};
        return base || assembly ? HResult::data_incomplete : HResult::ok;
    };
    const ModuleInfo2 module = info.runtime().get_module_info2(ModuleId{1}).value();
    EXPECT_EQ(module.name, "/app/Shop.dll");
    EXPECT_EQ(module.assembly, AssemblyId{});
}

TEST(Runtime, WalksAnEnumeratorAndReleasesIt) {
    static Fake<com::ICorProfilerModuleEnum> modules;
    static U32 position = 0;
    modules.slots.reset = [](com::Object*) { return position = 0, HResult::ok; };
    modules.slots.next = [](com::Object*, U32, ModuleId* item, U32* fetched) {
        *fetched = position < 3 ? 1 : 0;
        if (*fetched == 0) return HResult::ok_false;
        *item = ModuleId{++position};
        return HResult::ok;
    };
    FakeInfo info;
    info.slots.enum_modules = [](com::Object*, com::ObjectOf<com::ICorProfilerModuleEnum>** out) {
        position = 0;
        ++modules.references;
        return *out = &modules, HResult::ok;
    };
    std::vector<ModuleId> seen;
    for (const ModuleId module : info.runtime().enum_modules().value()) seen.push_back(module);
    EXPECT_EQ(seen, (std::vector{ModuleId{1}, ModuleId{2}, ModuleId{3}}));
    EXPECT_EQ(modules.references, 0U);
}

TEST(MetaDataImport, EnumeratesInBatchesAndClosesTheHandle) {
    static int closed = 0;
    closed = 0;
    FakeImport import;
    import.slots.close_enum = [](com::Object*, com::EnumHandle) { ++closed; };
    import.slots.enum_methods_with_name = [](com::Object*, com::EnumHandle* handle, TypeDefToken, const char16_t* name,
                                             MethodDefToken* methods, U32 capacity, U32* count) {
        auto row = U32(*handle);
        if (row > 0 && std::u16string_view(name) != u"Größe") return HResult::file_corrupt;
        for (*count = 0; *count < capacity && row < 150; ++*count) methods[*count] = MethodDefToken{++row};
        *handle = com::EnumHandle{row};
        return *count > 0 ? HResult::ok : HResult::ok_false;
    };
    const auto methods = import.importer().enum_methods_with_name({}, "Größe").value();
    ASSERT_EQ(methods.size(), 150U);
    EXPECT_EQ(methods.back(), MethodDefToken{150});
    EXPECT_EQ(import.importer().enum_methods_with_name({}, "Other").error(), HResult::file_corrupt);
    EXPECT_EQ(closed, 2);
}

}  // namespace
}  // namespace clrscope::fakes
