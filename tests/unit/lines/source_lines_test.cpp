// Frames get the lines of the compiler's own PDB, wherever it is kept, and never those of another.
#include "symbols/source_lines.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <random>

#include "../metadata/assembly_file.h"

namespace clrscope::symbols {
namespace {

using metadata::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Pace = SourceLines::Pace;

TEST(SequencePoints, HiddenOnesAreLeftOutAndDocumentsChange) {
    const std::vector<uint8_t> blob{0, 2,              // no locals; document 2
                                    0, 0, 0,           // hidden
                                    3, 0, 5, 10,   1,  // line 10
                                    0, 4,              // document 4
                                    2, 1, 0, 0x7b, 0,  // three lines back
                                    1, 0, 0};
    EXPECT_THAT(decode_sequence_points(blob, 0), ElementsAre(SequencePoint{3, 2, 10}, SequencePoint{5, 4, 7}));
    EXPECT_THAT(decode_sequence_points(std::span(blob).first(9), 0), IsEmpty());
}

class ShopLines : public testing::Test {
protected:
    ShopLines() { std::filesystem::create_directory(folder); }
    ~ShopLines() override { std::filesystem::remove_all(folder); }

    uint32_t token_of(std::string_view name) const {
        const auto methods = shop.methods();
        const auto found = std::ranges::find(methods, name, [](auto& method) { return method.compiled.name; });
        return metadata::token_of(metadata::Table::method_def, found - methods.begin() + 1);
    }

    // With a frame at the start of `Rounded`, which is on line 33.
    SourceLines with_one_frame() const {
        SourceLines source;
        source.add(module);
        source.add(recording::MethodRecord{1, rounded});
        source.add(recording::Record(
            recording::FrameRecord{.what = recording::FrameKind::managed, .method = 1, .il_place = 9}));
        return source;
    }

    std::vector<std::string> told_by(SourceLines& source, Pace pace = Pace::to_the_end) const {
        std::vector<std::string> told;
        PdbSearch search({}, folder + "/app");
        source.resolve(search, pace, [&](const recording::Record& record) {
            const auto* line = std::get_if<recording::LineRecord>(&record);
            told.push_back(line ? std::string(file_name_of(line->file)) + ":" + std::to_string(line->line)
                                : std::get<recording::NoticeRecord>(record).text);
        });
        return told;
    }

    std::vector<std::string> told_with(const std::string& file, const std::string& content) const {
        EXPECT_TRUE(write_file(folder + "/" + file, content));
        SourceLines source = with_one_frame();
        return told_by(source);
    }

    const std::string folder = testing::TempDir() + "lines_test_" + std::to_string(getpid());
    const metadata::AssemblyFile shop{metadata::built("Shop.dll")};
    const std::string pdb = must(read_file(metadata::built("Shop.pdb")));
    const uint32_t rounded = token_of("Rounded");
    recording::ModuleRecord module{true, "Shop", folder + "/Shop.dll", "", shop.image.pdb_id()};
};

TEST_F(ShopLines, APdbBesideTheAssemblyGivesLines) {
    EXPECT_THAT(told_with("Shop.pdb", pdb), ElementsAre("Shop.cs:33"));
}

TEST_F(ShopLines, AMissingPdbIsNoNews) { EXPECT_THAT(told_with("Shop.dll", shop.content), IsEmpty()); }

TEST_F(ShopLines, APipeIsNotOpened) {
    ASSERT_EQ(mkfifo((folder + "/Shop.pdb").c_str(), 0600), 0);
    EXPECT_THAT(told_with("Shop.dll", shop.content), IsEmpty());
}

TEST_F(ShopLines, EachPdbThatIsIgnoredIsNamedWithItsFault) {
    const std::string file = folder + "/Shop.pdb";
    EXPECT_THAT(told_with("Shop.pdb", pdb.substr(0, 100)), ElementsAre(HasSubstr(file + " is damaged")));
    EXPECT_THAT(told_with("Shop.pdb", "Microsoft C/C++ MSF 7.00\r\n"),
                ElementsAre(HasSubstr(file + " is a Windows PDB")));
    module.pdb_id.front() ^= 1;
    EXPECT_THAT(told_with("Shop.pdb", pdb), ElementsAre(HasSubstr(file + " does not match")));
}

TEST_F(ShopLines, ALargePdbWaitsForTheEndAndAHugeOneIsIgnored) {
    ASSERT_TRUE(write_file(folder + "/Shop.pdb", pdb));
    std::filesystem::resize_file(folder + "/Shop.pdb", size_t{17} << 20);
    SourceLines source = with_one_frame();
    EXPECT_THAT(told_by(source, Pace::briefly), IsEmpty());
    EXPECT_THAT(told_by(source), ElementsAre("Shop.cs:33"));

    std::filesystem::resize_file(folder + "/Shop.pdb", largest_pdb + 1);
    source = with_one_frame();
    EXPECT_THAT(told_by(source), ElementsAre(HasSubstr("too large")));
}

TEST_F(ShopLines, AnAssemblyWithRecordedLinesIsNotLookedAtAgain) {
    ASSERT_TRUE(write_file(folder + "/Shop.pdb", "rebuilt since"));
    SourceLines source = with_one_frame();
    source.add(recording::LineRecord{1, "Shop.cs", 33});
    EXPECT_THAT(told_by(source), IsEmpty());
}

TEST_F(ShopLines, NoDamageIsFatal) {
    std::mt19937 random(1);
    size_t with_line = 0;
    for (int round = 0; round < 500; ++round) {
        std::string damaged = pdb;
        for (int each = 0; each < 20; ++each) damaged[random() % damaged.size()] = static_cast<char>(random());
        const auto parsed = PortablePdb::parse(damaged);
        for (uint32_t row = 0; parsed && row < 150; ++row) {
            const auto points = parsed->sequence_points(row);
            EXPECT_TRUE(std::ranges::is_sorted(points, {}, &SequencePoint::il_offset));
            with_line += !points.empty() && !parsed->document_path(points.front().document).empty() ? 1 : 0;
        }
    }
    EXPECT_GT(with_line, 0U);
}

std::string little_endian(uint64_t number, size_t size) { return {reinterpret_cast<const char*>(&number), size}; }

// Laid out as the SDK's bundler does it.
std::string single_file_app(const std::string& assembly, bool is_compressed) {
    std::string stored = assembly;
    if (is_compressed) {
        uLongf size = compressBound(assembly.size());
        stored.resize(size);
        compress(reinterpret_cast<Bytef*>(stored.data()), &size, bytes_of(assembly).data(), assembly.size());
        stored = stored.substr(2, size - 6);  // without zlib's own header and checksum
    }
    constexpr size_t host_size = 40;
    const std::string host = "host...." + little_endian(host_size + stored.size(), 8) +
                             "\x8b\x12\x02\xb9\x6a\x61\x20\x38\x72\x7b\x93\x02\x14\xd7\xa0\x32........";
    return host + stored + little_endian(6, 8) + little_endian(1, 4) + "\2id" + std::string(40, '\0') +
           little_endian(host_size, 8) + little_endian(assembly.size(), 8) +
           little_endian(is_compressed ? stored.size() : 0, 8) + "\1\10Shop.dll";
}

TEST_F(ShopLines, AnEmbeddedPdbIsFoundInAFileOrASingleFileApp) {
    const metadata::AssemblyFile embedding(metadata::built("ShopWithPdb.dll"));
    module.pdb_id = embedding.image.pdb_id();
    EXPECT_THAT(told_with("Shop.dll", embedding.content), ElementsAre("Shop.cs:33"));
    module.path = "Shop.dll";
    for (const bool is_compressed : {false, true})
        EXPECT_THAT(told_with("app", single_file_app(embedding.content, is_compressed)), ElementsAre("Shop.cs:33"));
}

}  // namespace
}  // namespace clrscope::symbols
