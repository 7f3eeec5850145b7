// A damaged assembly gives errors. Each copy has an allocation of its own, so the sanitizers see any stray read.
#include <gtest/gtest.h>

#include <random>

#include "assembly_file.h"
#include "metadata/display_name.h"

namespace clrscope::metadata {
namespace {

Expected<std::string> all_names_in(Bytes metadata) {
    const auto tables = Tables::parse(metadata);
    if (!tables) return fail(tables.error());
    const TableNames names(*tables);
    Expected<std::string> all = tables->assembly_name().value_or("") + tables->mvid().value_or("");
    for (uint32_t row = 1; row <= tables->row_count(Table::method_def); ++row) {
        const auto method = describe_method(names, token_of(Table::method_def, row));
        if (!method) all = fail(method.error());
        if (method && all) *all += display_name(*method);
    }
    return all;
}

void scramble(std::span<uint8_t> bytes, std::mt19937& random) {
    for (auto count = 1 + random() % 8; count > 0; --count) {
        bytes[random() % bytes.size()] = random() % 4 == 0 ? 0xff : static_cast<uint8_t>(random());
    }
}

TEST(Damage, ScrambledMetadataGivesNamesOrAnErrorWithACure) {
    const AssemblyFile file(built("Shop.dll"));
    const Bytes whole = must(file.image.metadata());
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 400; ++round) {
        std::vector<uint8_t> copy(whole.begin(), whole.end());
        // The headers are a small part, but everything hangs on them.
        scramble(std::span(copy).first(round % 2 == 0 ? 256 : copy.size()), random);
        const auto names = all_names_in(copy);
        if (names) continue;
        ++refused;
        EXPECT_NE(names.error().cure, "");
    }
    EXPECT_GT(refused, 100);
}

TEST(Damage, ScrambledHeadersNeverLeadOutsideTheImage) {
    const std::string whole = must(read_file(built("Shop.dll")));
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
        std::vector<uint8_t> copy(whole.begin(), whole.end());
        scramble(std::span(copy).first(640), random);
        const auto image = PeImage::parse(copy, round % 4 == 0 ? Layout::mapped : Layout::flat);
        const auto metadata = image.and_then(&PeImage::metadata);
        if (!metadata) {
            ++refused;
            continue;
        }
        ASSERT_TRUE(metadata->data() >= copy.data() &&
                    metadata->data() + metadata->size() <= copy.data() + copy.size());
        ASSERT_TRUE(image->pdb_id().empty() || image->pdb_id().size() == 45);
    }
    EXPECT_GT(refused, 1000);
}

TEST(Damage, AnImageOrItsMetadataCutShortIsRefused) {
    const AssemblyFile file(built("Shop.dll"));
    const Bytes metadata = must(file.image.metadata());
    const size_t end_of_metadata = metadata.data() + metadata.size() - bytes_of(file.content).data();
    for (size_t size = 0; size < end_of_metadata; size += size < 1024 ? 1 : 97) {
        const std::vector<uint8_t> prefix(file.content.data(), file.content.data() + size);
        ASSERT_FALSE(PeImage::parse(prefix, Layout::flat).and_then(&PeImage::metadata)) << size;
    }
    for (size_t size = 0; size < metadata.size(); size += size < 256 ? 1 : 97) {
        ASSERT_FALSE(Tables::parse(std::vector<uint8_t>(metadata.data(), metadata.data() + size))) << size;
    }
}

TEST(Damage, ATokenThatTheModuleLacksIsAnError) {
    const AssemblyFile file(built("Shop.dll"));
    const uint32_t past_the_end = token_of(Table::method_def, file.names.tables().row_count(Table::method_def) + 1);
    for (const uint32_t token : {0U, 0x06000000U, past_the_end, 0x02000002U, 0xffffffffU}) {
        EXPECT_FALSE(describe_method(file.names, token)) << token;
    }
    EXPECT_FALSE(metadata_type_name(file.names, 0x02ffffff));
}

}  // namespace
}  // namespace clrscope::metadata
