// Images as files, and as the runtime maps them.
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "assembly_file.h"
#include "metadata/cursor.h"

namespace clrscope::metadata {
namespace {

// Each section at its RVA, and everything between them unreadable. `skew` is a bundled file's offset within a page.
class MappedImage {
public:
    MappedImage(Bytes file, size_t skew) {
        const uint32_t pe = Cursor(file, 0x3c).u32();
        size_ = Cursor(file, pe + 80).u32() + skew;
        pages_ = static_cast<uint8_t*>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        base = pages_ + skew;
        place(file.first(Cursor(file, pe + 84).u32()), skew);
        for (size_t index = 0; index < Cursor(file, pe + 6).u16(); ++index) {
            Cursor section(file, pe + 24 + Cursor(file, pe + 20).u16() + index * 40 + 12);
            const uint32_t rva = section.u32();
            const uint32_t size = section.u32();
            place(file.subspan(section.u32(), size), skew + rva);
        }
    }
    ~MappedImage() { munmap(pages_, size_); }

    const uint8_t* base;

private:
    void place(Bytes content, size_t offset) {
        const size_t within_page = offset % getpagesize();
        mprotect(pages_ + offset - within_page, within_page + content.size(), PROT_READ | PROT_WRITE);
        std::memcpy(pages_ + offset, content.data(), content.size());
    }

    uint8_t* pages_;
    size_t size_;
};

const std::string ready_to_run_path = DOTNET_SDK "/Roslyn/bincore/csc.dll";

TEST(PeImage, AMappedImageReadsAsItsFileAndItsGapsAreNeverTouched) {
    for (const std::string& path : {built("Shop.dll"), ready_to_run_path}) {
        const AssemblyFile file(path);
        const MappedImage mapped(bytes_of(file.content), 0x40);
        const size_t size = must(image_size({mapped.base, 4096}, Layout::mapped));
        const PeImage image = must(PeImage::parse({mapped.base, size}, Layout::mapped));
        EXPECT_EQ(text_of(must(image.metadata())), text_of(must(file.image.metadata())));
        EXPECT_EQ(image.pdb_id(), file.image.pdb_id());

        size_t in_gaps = 0;
        for (uint32_t rva = 0; rva < size + 4096; rva += 509) {
            const auto bytes = image.at({rva, 16});
            ASSERT_EQ(text_of(bytes.value_or(Bytes{})), text_of(file.image.at({rva, 16}).value_or(Bytes{}))) << rva;
            if (!bytes && rva < size) ++in_gaps;
        }
        EXPECT_GT(in_gaps, 0U);
    }
}

TEST(PeImage, TheSizeOfAFlatImageCoversItsSectionsAndStaysInTheFile) {
    const AssemblyFile file(built("Shop.dll"));
    const size_t size = must(image_size(bytes_of(file.content).first(1024), Layout::flat));
    EXPECT_LE(size, file.content.size());
    EXPECT_GT(size + 512, file.content.size());
}

TEST(PeImage, TellsReadyToRunFromPlainIl) {
    const AssemblyFile plain(built("Shop.dll"));
    EXPECT_FALSE(plain.image.is_pe32_plus());
    EXPECT_EQ(plain.image.machine(), 0x14c);
    EXPECT_EQ(must(plain.image.cli_header()).native_header.size, 0U);

    const AssemblyFile precompiled(ready_to_run_path);
    EXPECT_TRUE(precompiled.image.is_pe32_plus());
    const auto header = precompiled.image.at(must(precompiled.image.cli_header()).native_header);
    EXPECT_TRUE(text_of(header.value_or(Bytes{})).starts_with("RTR"));
    EXPECT_NE(precompiled.image.directory(Directory::exceptions).size, 0U);
}

TEST(PeImage, SaysThatOtherFilesAreNotAssemblies) {
    EXPECT_THAT(PeImage::parse(bytes_of("\177ELF"), Layout::flat).error().cause,
                testing::HasSubstr("not a .NET assembly"));

    std::string native = must(read_file(built("Shop.dll")));
    const size_t cli_directory = Cursor(bytes_of(native), 0x3c).u32() + 24 + 208;
    native.replace(cli_directory, 8, 8, '\0');
    EXPECT_THAT(must(PeImage::parse(bytes_of(native), Layout::flat)).metadata().error().cause,
                testing::HasSubstr("native image"));
}

}  // namespace
}  // namespace clrscope::metadata
