// Moves about in each kind of enumerator, and notes the positions in its whole list at which it lands.
#include <algorithm>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

template <class Item>
void move_about(const char* kind, const Enumerator<Item>& items) {
    const std::vector all(items.begin(), items.end());
    const auto is_at = [&](const std::optional<Item>& item, std::size_t position) { return item == all.at(position); };
    Json facts{{"size", all.size()}, {"at_end", items.get_count()}};
    items.reset().check();
    facts["after_reset"] = items.get_count();
    items.skip(1).check();
    facts["after_skip"] = items.get_count();
    const Enumerator<Item> copy = items.clone().value();
    facts["goes_on_at_second"] = is_at(*items.next(), 1);
    facts["clone_starts_at_first"] = is_at(*copy.next(), 0);
    std::vector<Item> room(all.size() + 5);
    facts["batch_is_the_rest"] = std::ranges::equal(*copy.next(room), std::span(all).subspan(1));
    facts["past_end"] = {items.skip(1'000'000), items.next()->has_value()};
    note(kind, facts);
}

class EnumeratorWalker : public TestProfiler {
    void checkpoint(std::string_view, Values values) override {
        on_native_thread([&] {
            const ModuleMethod inlinee{ModuleId{values[0]}, static_cast<MethodDefToken>(values[1])};
            const Runtime& clr = runtime();
            const Inliners inliners = *clr.enum_ngen_module_methods_inlining_this_method(inlinee.module, inlinee);
            move_about("methods", inliners.methods);
            move_about("modules", *clr.enum_modules());
            move_about("threads", *clr.enum_threads());
            move_about("functions", *clr.enum_jited_functions());
            move_about("objects", *clr.enumerate_non_gc_objects());
            inliners.methods.reset().check();
            for (const auto& [module, token] : inliners.methods) note("inliner", {module, token});
        });
    }
};

TEST_PROFILER(EnumeratorWalker, "enumerators");

}  // namespace
}  // namespace clrscope::tests
