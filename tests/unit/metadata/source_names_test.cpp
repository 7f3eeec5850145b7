// What the real compilers make of programs/ is named as its source reads.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "assembly_file.h"
#include "metadata/display_name.h"
#include "metadata/type_lookup.h"

namespace clrscope::metadata {
namespace {

using testing::IsSupersetOf;
using Strings = std::vector<std::string>;

Strings shown(const std::string& assembly, bool (*wanted)(const MethodName&)) {
    Strings names;
    for (const MethodDescription& method : AssemblyFile(built(assembly)).methods()) {
        if (wanted(method.compiled)) names.push_back(display_name(method));
    }
    std::ranges::sort(names);
    return names;
}

bool any_method(const MethodName& /*method*/) { return true; }
bool is_move_next(const MethodName& method) { return method.name == "MoveNext"; }

TEST(SourceNames, EachAsyncMethodAndIteratorLeadsToAMoveNextOfItsOwn) {
    const AssemblyFile file(built("Shop.dll"));
    Strings reached;
    for (uint32_t row = 1; row <= file.names.tables().row_count(Table::method_def); ++row) {
        const uint32_t method = token_of(Table::method_def, row);
        const auto step = move_next_of(file.names, method);
        if (!step) continue;
        reached.push_back(display_name(must(describe_method(file.names, *step))));
        EXPECT_EQ(reached.back(), display_name(must(describe_method(file.names, method))));
    }
    std::ranges::sort(reached);
    EXPECT_EQ(reached, shown("Shop.dll", is_move_next));
}

TEST(SourceNames, MembersReadAsInTheSource) {
    EXPECT_THAT(shown("Shop.dll", any_method),
                IsSupersetOf(Strings{
                    "Shop.Cart..ctor()",
                    "Shop.Cart..cctor()",
                    "Shop.Cart.get_Count()",
                    "Shop.Cart.IDisposable.Dispose()",
                    "Shop.Cart.IComparable<KeyValuePair<String, Line>>.CompareTo(KeyValuePair<string, Line>)",
                    "Shop.Cart<T>.Line.Add(T)",
                    "Shop.Cart<T>.Line.Merge(Line, Cart<int>.Line)",
                    "Shop.Cart<T>.Group<TKey>.Add(TKey, T)",
                    "Shop.Cart<T>.Map<TOut>(Func<T, TOut>)",
                    "Shop.Hidden.Run(Hidden)",
                    "Shop.Cart.Prices.finally#1()",
                    "Shop.Cart.Prices.IDisposable.Dispose()",
                    "Shop.Cart.closure..ctor()",
                }));
}

TEST(SourceNames, ParametersReadAsInTheSource) {
    EXPECT_EQ(shown("Shop.dll", [](const MethodName& method) { return method.types[0] == "Spelling"; }),
              (Strings{
                  "Shop.Spelling..ctor()",
                  "Shop.Spelling.Arrays(int[], int[,], int[][,,], List<int[]>[])",
                  "Shop.Spelling.Integers(sbyte, byte, short, ushort, int, uint, long, ulong, nint, nuint)",
                  "Shop.Spelling.Keywords(bool, char, float, double, decimal, string, object)",
                  "Shop.Spelling.Nested(Dictionary<string, int>.Enumerator, Cart.Line, Cart<int>.Group<string>)",
                  "Shop.Spelling.Pointers(void*, int**, delegate*<int, void>, delegate* unmanaged[Cdecl]<long>)",
                  "Shop.Spelling.References(ref int, out int, in int, ref readonly int, ref int)",
                  "Shop.Spelling.Shorthands(int?, (int, string), (int?, (byte, char))[], ValueTuple<int>)",
                  "Shop.Spelling.Variable(int, __arglist)",
                  "Shop.Spelling.Virtual(in Guid)",
              }));
}

TEST(SourceNames, LambdasAndLocalFunctionsGoUnderTheirMethod) {
    EXPECT_EQ(
        shown("Shop.dll", [](const MethodName& method) { return method.name[0] == '<' && method.name[1] != '>'; }),
        (Strings{
            "Program.Main(string[])",
            "Program.Main(string[])",
            "Program.Main.Twice(int)",
            "Program.Main.lambda#2(int)",
            "Shop.Cart..cctor.lambda#1(int)",
            "Shop.Cart.IDisposable.Dispose.lambda#1(Line)",
            "Shop.Cart.Pay.Confirm(Guid)",
            "Shop.Cart.Pay.lambda#1(string)",
            "Shop.Cart.Rounded.Round(int)",
            "Shop.Cart.Total.Local(int)",
            "Shop.Cart.Total.lambda#2(Line)",
            "Shop.Cart.Total.lambda#3(Line)",
            "Shop.Cart.Total.lambda#4(Line)",
            "Shop.Cart.Total.lambda#5(Line)",
            "Shop.Cart<T>.Map<TOut>.lambda#1(T)",
        }));
}

TEST(SourceNames, EachStateMachineShowsAsItsOwnOverload) {
    EXPECT_EQ(shown("Shop.dll", is_move_next), (Strings{
                                                   "Program.Main(string[])",
                                                   "Shop.Cart.Pay.Confirm(Guid)",
                                                   "Shop.Cart.Pay.lambda#1(string)",
                                                   "Shop.Cart.Prices()",
                                                   "Shop.Cart.Prices(bool)",
                                                   "Shop.Cart.SaveAsync()",
                                                   "Shop.Cart.SaveAsync(string)",
                                                   "Shop.Cart.SaveAsync<TKey>(TKey, int)",
                                                   "Shop.Cart.Stream(int)",
                                                   "Shop.Cart.Stream(long)",
                                                   "Shop.Cart<T>.IEnumerable.GetEnumerator()",
                                                   "Shop.Cart<T>.IEnumerable<KeyValuePair<T, Int32>>.GetEnumerator()",
                                               }));
    EXPECT_EQ(shown("Basic.dll", is_move_next),
              (Strings{"Shop.Till.Coins()", "Shop.Till.Save_All(int)", "Shop.Till.Save_All(string)"}));
}

TEST(SourceNames, GeneratedTypesCountAsTheTypeThatWasWritten) {
    std::set<std::string> types;
    for (const char* const assembly : {"Shop.dll", "Basic.dll"}) {
        for (const MethodDescription& method : AssemblyFile(built(assembly)).methods()) {
            if (method.compiled.name_space == "Shop") types.insert(type_display_name(method));
        }
    }
    EXPECT_EQ(Strings(types.begin(), types.end()),
              (Strings{"Shop.Cart", "Shop.Cart.Line", "Shop.Cart<T>", "Shop.Cart<T>.Group<TKey>", "Shop.Cart<T>.Line",
                       "Shop.Hidden", "Shop.Spelling", "Shop.Till"}));
}

TEST(SourceNames, GlobsSeeNoGenericsAndSelectWholeStateMachines) {
    std::map<std::string, std::string> globs;
    for (const MethodDescription& method : AssemblyFile(built("Shop.dll")).methods()) {
        globs[display_name(method)] = glob_name(method);
        if (method.compiled.types.back().starts_with("<SaveAsync>")) {
            EXPECT_EQ(glob_name(method), "Shop.Cart.SaveAsync");
        }
    }
    EXPECT_EQ(globs["Shop.Cart.SaveAsync<TKey>(TKey, int)"], "Shop.Cart.SaveAsync");
    EXPECT_EQ(globs["Shop.Cart<T>.Group<TKey>.Add(TKey, T)"], "Shop.Cart.Group.Add");
    EXPECT_EQ(globs["Shop.Cart<T>.Map<TOut>.lambda#1(T)"], "Shop.Cart.Map.lambda#1");
    EXPECT_EQ(globs["Shop.Cart<T>.IEnumerable<KeyValuePair<T, Int32>>.GetEnumerator()"],
              "Shop.Cart.IEnumerable.GetEnumerator");
}

}  // namespace
}  // namespace clrscope::metadata
