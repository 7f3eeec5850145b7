// What `top` shows after each key.
#include "cli/top_view.h"

#include <gmock/gmock.h>

#include "analysis/symptoms.h"
#include "formats/load.h"

namespace clrscope::cli {
namespace {

class TopKeys : public testing::Test {
protected:
    TopKeys() {
        recording.shop();
        show();
    }

    void show() {
        view.show(TopSnapshot::of(formats::load_profile({recording.save(folder / "a.clrscope")}).value(),
                                  200 * fixtures::ms));
    }

    std::string selected_after(const std::string& keys, size_t height = 20) {
        for (const unsigned char key : keys) view.press(key);
        const TopFrame frame = view.frame(200, height);
        return frame.selected ? frame.lines.at(*frame.selected) : "";
    }

    fixtures::ScratchFolder folder;
    fixtures::RecordingBuilder recording;
    TopView view{"shop\x1b[2J"};
};

TEST_F(TopKeys, GoToCallersAndBack) {
    EXPECT_EQ(view.frame(200, 20).lines[0], R"(shop\x1b[2J: 50.0% CPU in the last 200 ms)");
    EXPECT_EQ(selected_after("kj"), "37.0%  37.0 ms  37.0%  37.0 ms  Json.Text.Parse()");
    EXPECT_THAT(selected_after("\n"), testing::StartsWith("67.6%  25.0 ms"));
    EXPECT_THAT(selected_after("\x1b"), testing::EndsWith("Json.Text.Parse()"));
    EXPECT_EQ(selected_after("t"), "40.0%  70.0 ms  10.0 ms  main (101)");
}

TEST_F(TopKeys, TheSelectionFollowsItsMethodUnlessPaused) {
    selected_after("jp");
    recording.process(11).user("Json.Text.Parse", 100 * fixtures::ms);
    show();
    EXPECT_THAT(selected_after("p"), testing::StartsWith("37.0%"));
    show();
    EXPECT_THAT(selected_after(""), testing::StartsWith("68.5%"));
}

TEST_F(TopKeys, AFilterTakesEveryKeyAsText) {
    EXPECT_EQ(selected_after("/sAVq"), "");
    EXPECT_THAT(selected_after("\x7fé\x7f\n"), testing::EndsWith("Shop.Cart.Save()"));
    EXPECT_EQ(view.press('q'), TopView::Wish::quit);
}

TEST_F(TopKeys, SwitchMetricsAndShowTypes) {
    selected_after("m");
    EXPECT_THAT(view.frame(200, 20).lines.back(), testing::HasSubstr("-e all"));
    recording = {};
    fixtures::SickProgram(recording).has_every_fault();
    show();
    EXPECT_EQ(selected_after("m"), "100.0%  40.0 s  100.0%  40.0 s  Shop.Rates.Convert()");
    EXPECT_THAT(selected_after("m"), testing::EndsWith("Shop.Stock.Reserve() [inlined]"));
    EXPECT_EQ(selected_after("pm"), "90.0%  8.79 GB   90.0%  8.79 GB  Shop.Page.Render()");
    EXPECT_EQ(view.frame(200, 20).lines[0], R"(shop\x1b[2J: 9.77 GB allocated in the last 200 ms, paused)");
    EXPECT_LE(view.frame(200, 20).lines.back().size(), 80);
    EXPECT_THAT(selected_after("y"), testing::EndsWith("8.79 GB  System.String"));
    EXPECT_THAT(selected_after("mm"), testing::EndsWith("20,000  System.FormatException"));
    EXPECT_THAT(selected_after("m"), testing::EndsWith("Shop.Page.Render()"));
    EXPECT_THAT(view.plain_text(), testing::HasSubstr("100 MB still alive since the start"));
}

TEST_F(TopKeys, AnySizeOfScreenHoldsTheSelectedRow) {
    EXPECT_THAT(selected_after("jjj", 5), testing::EndsWith("libcoreclr!gc"));
    for (size_t size = 1; size < 30; ++size) {
        const TopFrame frame = view.frame(size, size);
        EXPECT_EQ(frame.lines.size(), std::max<size_t>(size, 5));
        for (const std::string& line : frame.lines) EXPECT_LE(columns_of(line), size);
    }
}

}  // namespace
}  // namespace clrscope::cli
