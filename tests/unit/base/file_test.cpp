// An output file destroys nothing until there is something to put in its place.
#include "base/file.h"

#include <gmock/gmock.h>
#include <unistd.h>

namespace clrscope {
namespace {

class Output : public testing::Test {
protected:
    void TearDown() override { unlink(path.c_str()); }

    std::string content() const { return read_file(path).value_or("(absent)"); }

    const std::string path = testing::TempDir() + "base_test_" + std::to_string(getpid());
};

TEST_F(Output, KeepsAnExistingFileUntilTheFirstWrite) {
    ASSERT_TRUE(write_file(path, "the old content"));
    OutputFile::open(path).value().discard_if_unused();
    OutputFile file = OutputFile::open(path).value();
    EXPECT_EQ(content(), "the old content");
    EXPECT_TRUE(file.write(bytes_of("ne")) && file.write(bytes_of("w")));
    EXPECT_EQ(content(), "new");
}

TEST_F(Output, RemovesANewFileOnlyIfItIsUnused) {
    OutputFile::open(path).value().discard_if_unused();
    EXPECT_EQ(content(), "(absent)");

    OutputFile file = OutputFile::open(path).value();
    EXPECT_TRUE(file.write(bytes_of("used")));
    file.discard_if_unused();
    EXPECT_EQ(content(), "used");
}

TEST_F(Output, NamesTheCureForAMissingFolder) {
    const auto file = OutputFile::open(path + "/out");
    ASSERT_FALSE(file);
    EXPECT_EQ(file.error().cause, "cannot write " + path + "/out: no such file or directory");
    EXPECT_THAT(file.error().cure, testing::HasSubstr("Create its folder"));
}

TEST_F(Output, IsReadBackWholeAroundTheSizeOfABlock) {
    for (const size_t size : {0, 16383, 16384, 16385, 100'000}) {
        ASSERT_TRUE(write_file(path, std::string(size, '\0')));
        EXPECT_EQ(content(), std::string(size, '\0'));
    }
}

}  // namespace
}  // namespace clrscope
