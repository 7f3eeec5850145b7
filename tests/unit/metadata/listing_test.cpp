// Large real assemblies read the same here as through System.Reflection.Metadata.
#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <sstream>

#include "assembly_file.h"
#include "clrscope/signature.h"
#include "metadata/generated_name.h"

namespace clrscope::metadata {
namespace {

std::string listing_of(const std::string& assembly, uint32_t stride) {
    const std::string command = "'" DOTNET "' exec --runtimeconfig '" DOTNET_SDK "/dotnet.runtimeconfig.json' '" +
                                built("Listing.dll") + "' '" + assembly + "' " + std::to_string(stride);
    FILE* const pipe = popen(command.c_str(), "r");
    if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
    std::string listing;
    std::array<char, 65536> block{};
    while (const size_t size = fread(block.data(), 1, block.size(), pipe)) listing.append(block.data(), size);
    if (pclose(pipe) != 0) throw std::runtime_error(command + " failed");
    return listing;
}

std::string as_listed(const NameSource& names, const MethodSignature& method);

std::string as_listed(const NameSource& names, const TypeSignature& type) {
    std::string text;
    for (const CustomModifier& modifier : type.modifiers) text += modifier.is_required ? "required " : "optional ";
    text += std::to_string(static_cast<int>(type.element)) + ' ';
    if (type.token.kind() == TokenKind::type_def) text += must(names.type_def(type.token.value())).name;
    if (type.token.kind() == TokenKind::type_ref) text += must(names.type_ref(type.token.value())).name;
    if (type.element == ElementType::var || type.element == ElementType::mvar) {
        text += std::to_string(type.position);
    }
    if (type.element == ElementType::array) text += std::to_string(type.shape.rank);
    if (type.function) text += as_listed(names, *type.function);
    text += '(';
    for (const TypeSignature& operand : type.operands) text += as_listed(names, operand) + ',';
    return text + ')';
}

std::string as_listed(const NameSource& names, const MethodSignature& method) {
    std::string text = std::to_string(static_cast<int>(method.convention)) + ' ' +
                       std::to_string(method.generic_parameter_count) + '(' + as_listed(names, method.result) + ',';
    for (const TypeSignature& parameter : method.parameters) text += as_listed(names, parameter) + ',';
    return text + ')';
}

std::string as_listed(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) text += name + ',';
    return text;
}

void expect_same_as_listing(const std::string& assembly, uint32_t stride) {
    std::istringstream listing(listing_of(assembly, stride));
    const auto next_line = [&] {
        std::string line;
        std::getline(listing, line);
        return line;
    };
    const AssemblyFile file(next_line());
    const Tables& tables = file.names.tables();
    EXPECT_EQ(must(tables.assembly_name()), next_line());
    EXPECT_EQ(must(tables.mvid()), next_line());
    EXPECT_EQ(file.image.pdb_id(), next_line());
    ASSERT_EQ(std::to_string(tables.row_count(Table::method_def)), next_line());

    for (uint32_t row = 1; row <= tables.row_count(Table::method_def); row += stride) {
        const uint32_t token = token_of(Table::method_def, row);
        const MethodEntry entry = must(file.names.method_def(token));
        const auto [name, source] = must(describe_method(file.names, token));
        ASSERT_EQ(must(metadata_type_name(file.names, entry.owner)) + '\t' + as_listed(name.type_parameters) + '\t' +
                      name.name + '\t' + as_listed(name.method_parameters) + '\t' +
                      as_listed(file.names, parse_method_signature(entry.signature).value()),
                  next_line());
        EXPECT_EQ(source.has_value(), name.name == "MoveNext" && state_machine_origin(name.types.back()))
            << name.types.back();
    }
}

TEST(Listing, AgreesOnEveryMethodOfCoreLib) { expect_same_as_listing("CoreLib", 1); }

TEST(Listing, AgreesOnASmallAssemblyWithNarrowIndexes) { expect_same_as_listing(built("Shop.dll"), 1); }

TEST(Listing, AgreesOnAVisualBasicAssembly) {
    expect_same_as_listing(DOTNET_SDK "/Roslyn/bincore/Microsoft.CodeAnalysis.VisualBasic.dll", 7);
}

TEST(Listing, AgreesOnAnFSharpAssemblyWithOver65536Methods) {
    const std::string path = DOTNET_SDK "/FSharp/FSharp.Compiler.Service.dll";
    EXPECT_GT(AssemblyFile(path).names.tables().row_count(Table::method_def), 65536U);
    expect_same_as_listing(path, 23);
}

}  // namespace
}  // namespace clrscope::metadata
