// Paths in a view lead where they would under that root, and only to plain files.
#include "base/file_view.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace clrscope {
namespace {

class ViewOfAFolder : public testing::Test {
protected:
    ViewOfAFolder() {
        std::filesystem::create_directories(root + "/usr/lib");
        EXPECT_TRUE(write_file(outer + "/file", "outside"));
        EXPECT_TRUE(write_file(root + "/file", "inside"));
    }
    ~ViewOfAFolder() override { std::filesystem::remove_all(outer); }

    void link(const std::string& name, const std::string& target) const {
        std::filesystem::create_symlink(target, root + name);
    }

    std::string content_of(const std::string& path) const {
        const auto file = FileView::under(root).open(path);
        std::vector<uint8_t> bytes(file ? file->size : 0);
        if (file) file->read_at(0, bytes);
        return std::string(text_of(bytes));
    }

    const std::string outer = testing::TempDir() + "file_view_test_" + std::to_string(getpid());
    const std::string root = outer + "/root";
};

TEST_F(ViewOfAFolder, LinksAndParentsStopAtItsRoot) {
    link("/lib", "usr/lib");
    link("/usr/lib/absolute", "/file");
    link("/usr/lib/upwards", "../../../file");
    for (const char* const path : {"/file", "/../file", "/lib/absolute", "/lib/upwards", "/lib/../../file", "//./file"})
        EXPECT_EQ(content_of(path), "inside") << path;
    link("/out", outer + "/file");
    link("/by_proc", "/proc/self/root" + outer + "/file");
    for (const std::string& path : {std::string("/out"), std::string("/by_proc"), outer + "/file"})
        EXPECT_EQ(content_of(path), "") << path;
}

TEST_F(ViewOfAFolder, OnlyAPlainFileIsOpened) {
    link("/ring", "ring");
    ASSERT_EQ(mkfifo((root + "/pipe").c_str(), 0600), 0);
    for (const char* const path : {"/ring", "/pipe", "/usr", "/", "", "/absent"})
        EXPECT_FALSE(FileView::under(root).open(path)) << path;
    for (const char* const path : {"/dev/zero", "/proc/self/maps", "/proc/cmdline"})
        EXPECT_FALSE(FileView().open(path)) << path;
}

TEST(FileView, ThatOfThisProcessIsNotForeign) { EXPECT_FALSE(FileView::of(getpid()).is_foreign()); }

}  // namespace
}  // namespace clrscope
