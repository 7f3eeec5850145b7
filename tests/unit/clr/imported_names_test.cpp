// Where the importer's answers differ from the tables', and ImportedNames has to make up for it.
#include "clr/imported_names.h"

#include <gtest/gtest.h>

#include "fake_runtime.h"

namespace clrscope::fakes {
namespace {

TEST(ImportedNames, PartsTheNamespaceFromTheName) {
    FakeImport import;
    import.slots.get_type_def_props = [](com::Object*, TypeDefToken type, char16_t* text, U32 capacity, U32* count,
                                         TypeAttributes*, Token*) {
        const std::array names{u"Shop.Web.Cart`1", u"<Shop.ICart.Add>d__3", u"<StartupCode$Shop>.$Cart", u"<a.b>Local"};
        write_name(names.at(Token(type).row() - 1), capacity, count, text);
        return HResult::ok;
    };
    import.slots.get_nested_class_props = [](com::Object*, TypeDefToken type, TypeDefToken* enclosing) {
        if (Token(type).row() != 2) return HResult::record_not_found;
        return *enclosing = TypeDefToken{0x02000001}, HResult::ok;
    };
    const clr::ImportedNames names(import.importer());
    const auto parts = [&](U32 token) {
        const auto type = names.type_def(token).value();
        return type.name_space + " | " + type.name + " | " + std::to_string(Token(type.enclosing).row());
    };
    EXPECT_EQ(parts(0x02000001), "Shop.Web | Cart`1 | 0");
    EXPECT_EQ(parts(0x02000002), " | <Shop.ICart.Add>d__3 | 1");
    EXPECT_EQ(parts(0x02000003), "<StartupCode$Shop> | $Cart | 0");
    EXPECT_EQ(parts(0x02000004), " | <a.b>Local | 0");
    EXPECT_EQ(names.type_def(0x06000001).error().cause,
              "the runtime cannot read token 0x06000001: E_INVALIDARG (0x80070057)");
}

TEST(ImportedNames, GivesAGlobalMethodToTheModuleType) {
    FakeImport import;
    import.slots.get_method_props = [](com::Object*, MethodDefToken, TypeDefToken* type, char16_t* text, U32 capacity,
                                       U32* count, auto...) {
        write_name(u"Global", capacity, count, text);
        return *type = TypeDefToken{0x02000000}, HResult::ok;
    };
    EXPECT_EQ(clr::ImportedNames(import.importer()).method_def(0x06000001).value().owner, 0x02000001U);
}

}  // namespace
}  // namespace clrscope::fakes
