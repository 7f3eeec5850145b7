// Native names, checked against the dynamic linker and against libraries whose functions are known.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "symbols/demangle.h"
#include "symbols/elf_file.h"
#include "symbols/linux/symbol_table.h"
#include "symbols/symbol_files.h"

namespace clrscope::symbols {
namespace {

namespace fs = std::filesystem;

struct Place {
    recording::ModuleRecord module;
    uint64_t address = 0;
    uint64_t size = 0;  // known for exported functions
};

Place place_of(const void* code) {
    Dl_info info{};
    void* map = nullptr;
    void* symbol = nullptr;
    dladdr1(code, &info, &map, RTLD_DL_LINKMAP);
    dladdr1(code, &info, &symbol, RTLD_DL_SYMENT);
    if (map == nullptr) throw std::runtime_error("the function is in no library");
    const auto& library = *static_cast<link_map*>(map);
    const std::string path = *library.l_name != 0 ? library.l_name : "/proc/self/exe";
    const auto file = path == "linux-vdso.so.1" ? ElfFile::own_vdso() : ElfFile::open(path);
    return {{false, std::string(file_name_of(path)), path, file.value().build_id()},
            reinterpret_cast<uint64_t>(code) - library.l_addr,
            symbol != nullptr ? static_cast<ElfW(Sym)*>(symbol)->st_size : 0};
}

void* exported_by(const std::string& library, const char* function) {
    return dlsym(dlopen(library.c_str(), RTLD_LAZY), function);
}

int own_function(int value) { return value + 1; }

TEST(Symbols, NamesTheTestsOwnFunction) {
    const Place place = place_of(reinterpret_cast<void*>(own_function));
    EXPECT_EQ(demangle(SymbolFiles().name_at(place.module, place.address + 1).value_or("")),
              "clrscope::symbols::(anonymous namespace)::own_function(int)");
}

TEST(Symbols, TheCLibrarysFunctionsHaveTheirPublicNamesFromFirstByteToLast) {
    SymbolFiles files;
    for (const char* const name : {"read", "write", "open", "poll", "malloc", "free", "nanosleep", "pthread_mutex_lock",
                                   "pthread_cond_wait", "clock_gettime", "_exit"}) {
        const Place place = place_of(exported_by("libc.so.6", name));
        EXPECT_EQ(files.name_at(place.module, place.address), name);
        EXPECT_EQ(files.name_at(place.module, place.address + place.size - 1), name);
        EXPECT_NE(files.name_at(place.module, place.address + place.size), name);
    }
}

TEST(Symbols, APathFromAnotherRootIsNotOpenedInThisOne) {
    Place place = place_of(reinterpret_cast<void*>(&place_of));
    place.module.path = executable_of(0);
    EXPECT_TRUE(SymbolFiles().name_at(place.module, place.address));
    for (const char* const root : {LIBRARY_FOLDER, LIBRARY_FOLDER "/gone"})
        EXPECT_EQ(SymbolFiles(FileView::under(root)).name_at(place.module, place.address), std::nullopt);
}

TEST(Symbols, TheVdsoIsNamedOnlyForTheSameKernel) {
    Place place = place_of(exported_by("linux-vdso.so.1", "__vdso_clock_gettime"));
    EXPECT_EQ(SymbolFiles().name_at(place.module, place.address), "clock_gettime");
    place.module.identity = "0123";
    EXPECT_EQ(SymbolFiles().name_at(place.module, place.address), std::nullopt);
}

TEST(Symbols, AnEntryPointInsideAFunctionDoesNotHideTheRestOfIt) {
    const SymbolTable table({{100, 50, "outer"}, {110, 10, "inner"}, {200, 1, "far"}});
    EXPECT_EQ(table.name_at(99), std::nullopt);
    EXPECT_EQ(table.name_at(119), "inner");
    EXPECT_EQ(table.name_at(120), "outer");
    EXPECT_EQ(table.name_at(150), std::nullopt);
}

TEST(Demangle, ChangesOnlyMangledNames) {
    EXPECT_EQ(demangle("_ZN3Jit7compileEi"), "Jit::compile(int)");
    for (const char* const name : {"f", "read", "", "_Z", "_ZN3Jit"}) EXPECT_EQ(demangle(name), name);
}

// The library lies at /app/lib.so under a root of the test's own.
class StrippedLibrary : public testing::Test {
protected:
    void SetUp() override { use("with_build_id", "0123456789abcdef"); }
    void TearDown() override { fs::remove_all(root); }

    void use(const std::string& name, const std::string& build_id) {
        const std::string library = LIBRARY_FOLDER "/" + name + ".so";
        debug_file = read_file(LIBRARY_FOLDER "/" + name + ".names").value();
        module = {false, "lib.so", "/app/lib.so", build_id};
        exported = place_of(exported_by(library, "exported")).address;
        hidden = place_of(reinterpret_cast<void* (*)()>(exported_by(library, "private_address"))()).address;
        put(module.path, read_file(library).value());
    }

    void put(const std::string& path, std::string_view content) const {
        fs::create_directories(fs::path(root + path).parent_path());
        fs::remove(root + path);
        ASSERT_TRUE(write_file(root + path, content));
    }

    std::optional<std::string> name_at(uint64_t address) const {
        return SymbolFiles(FileView::under(root)).name_at(module, address);
    }

    std::string root = testing::TempDir() + "symbols_test_" + std::to_string(getpid());
    recording::ModuleRecord module;
    std::string debug_file;
    uint64_t exported = 0;
    uint64_t hidden = 0;
};

TEST_F(StrippedLibrary, APrivateFunctionDoesNotTakeTheNearestExportsName) {
    EXPECT_EQ(name_at(exported), "exported");
    EXPECT_EQ(name_at(hidden), std::nullopt);
}

TEST_F(StrippedLibrary, AnotherBuildNamesNothing) {
    put("/app/with_build_id.names", debug_file);
    for (const char* const identity : {"0123456789abcdee", ""}) {
        module.identity = identity;
        EXPECT_EQ(name_at(exported), std::nullopt);
    }
}

TEST_F(StrippedLibrary, ItsDebugFileIsFoundInEachUsualPlace) {
    for (const char* const place :
         {"/usr/lib/debug/.build-id/01/23456789abcdef.debug", "/app/with_build_id.names",
          "/app/.debug/with_build_id.names", "/usr/lib/debug/app/with_build_id.names", "/app/lib.so.dbg"}) {
        put(place, debug_file);
        EXPECT_EQ(name_at(hidden), "private_function") << place;
        fs::remove(root + place);
    }
}

TEST_F(StrippedLibrary, TheDebugFileOfAnotherBuildIsPassedOver) {
    put("/app/with_build_id.names", read_file(LIBRARY_FOLDER "/without_build_id.names").value());
    EXPECT_EQ(name_at(hidden), std::nullopt);
    put("/app/lib.so.dbg", debug_file);
    EXPECT_EQ(name_at(hidden), "private_function");
}

TEST_F(StrippedLibrary, WithoutABuildIdTheLinksChecksumDecides) {
    use("without_build_id", "");
    put("/app/without_build_id.names", debug_file);
    EXPECT_EQ(name_at(hidden), "private_function");
    put("/app/without_build_id.names", debug_file + '\0');
    EXPECT_EQ(name_at(hidden), std::nullopt);
}

TEST_F(StrippedLibrary, AFifoAFolderOrAMissingFileNamesNothingAndDoesNotBlock) {
    ASSERT_EQ(mkfifo((root + "/fifo").c_str(), 0600), 0);
    for (const char* const path : {"/fifo", "/app", "/absent", ""}) {
        module.path = path;
        EXPECT_EQ(name_at(exported), std::nullopt) << path;
    }
}

TEST_F(StrippedLibrary, ADamagedDebugFileCostsOnlyItsOwnNames) {
    std::mt19937 random(1);
    int lost = 0;
    for (int round = 0; round < 200; ++round) {
        std::string content = debug_file;
        // The symbols, their names and the section headers come last.
        for (int count = 0; count < 40; ++count) content.at(content.size() - 1 - random() % 2048) ^= 0x40;
        put("/app/lib.so.dbg", round % 4 == 0 ? content.substr(0, random() % content.size()) : content);
        ASSERT_TRUE(name_at(exported));
        if (name_at(hidden) != "private_function") ++lost;
    }
    EXPECT_GT(lost, 50);
}

}  // namespace
}  // namespace clrscope::symbols
