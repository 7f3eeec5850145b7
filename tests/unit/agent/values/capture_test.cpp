// Copying values from objects that are laid out by hand.
#include "agent/values/capture.h"

#include <gtest/gtest.h>

namespace clrscope::agent {
namespace {

class Captured : public testing::Test {
protected:
    static constexpr TypeHandle link_handle = 0x1000, other_handle = 0x2000;

    struct Link {
        TypeHandle handle = link_handle;
        const Link* left = this;
        const Link* right = this;
    };

    Captured() {
        const ValueType* const object = simple_type(ElementType::object);
        types.add(value_type_from(
            {link_handle,
             "Link",
             true,
             0,
             {{"Link", {{"left", offsetof(Link, left), object}, {"right", offsetof(Link, right), object}}}}}));
    }

    std::vector<CapturedNode> nodes_of(const void* variable, size_t room, uint32_t depth, bool is_by_ref = false) {
        std::vector<CapturedNode> nodes(room);
        const ObjectLayout layout{8, 8, [](TypeHandle handle) { return handle == other_handle; }};
        Capture capture(nodes, {depth, 10, 10}, layout, types, missing, stack);
        capture.variable(simple_type(ElementType::object), 0, is_by_ref, static_cast<const void*>(&variable));
        nodes.resize(capture.end() - nodes.data());
        return nodes;
    }

    KnownTypes types;
    MissingTypes missing{};
    StackBounds stack;
};

TEST_F(Captured, ACycleEndsAtTheDepthOrTheRoomAndIsAlwaysAWholeTree) {
    const Link link;
    EXPECT_EQ(nodes_of(&link, 100, 3).size(), 15);
    for (size_t room = 1; room < 40; ++room) {
        const auto nodes = nodes_of(&link, room, 8);
        size_t children = 0;
        for (const CapturedNode& node : nodes) children += node.children;
        EXPECT_EQ(std::pair(nodes.size(), children), std::pair(room, room - 1));
    }
}

TEST_F(Captured, ThroughARefOnlyATrueHandleIsAskedAbout) {
    const auto unknown = std::make_unique<Link>(other_handle), garbage = std::make_unique<Link>(0x3000);
    const std::vector<const void*> on_heap{unknown.get(), garbage.get(), reinterpret_cast<const void*>(0x1230)};
    for (const void* const& place : on_heap) {
        EXPECT_EQ(nodes_of(static_cast<const void*>(&place), 9, 1, true).at(0).state, CapturedNode::State::unread);
    }
    EXPECT_EQ(std::pair(missing.count, missing.handles[0]), std::pair(size_t{1}, other_handle));
}

TEST_F(Captured, AFullTableStillFindsItsOwnTypesAfterAnUnload) {
    const ValueType link = *types.find(link_handle);
    for (TypeHandle handle = 0x10000; !types.is_full(); handle += 8) types.add({.handle = handle});
    types.forget_handles();
    EXPECT_FALSE(types.is_full());
    EXPECT_EQ(&types.add({.handle = other_handle}), &opaque_type());
    const ValueType& again = types.add(link);
    EXPECT_EQ(types.find(link_handle), &again);
}

TEST(KnownShapes, KeepAValueThatIsNamedAsATasksMissingResult) {
    const ValueType inner{.name = "VoidTaskResult"};
    const TypeFacts::Level fields{"System.Nullable`1",
                                  {{"hasValue", 0, simple_type(ElementType::boolean)}, {"value", 1, &inner}}};
    const ValueType nullable = value_type_from({.levels = {fields}});
    EXPECT_EQ(std::pair(nullable.shape, nullable.fields.size()), std::pair(ValueType::Shape::nullable, size_t{2}));
}

}  // namespace
}  // namespace clrscope::agent
