// As much of a method's IL as tells its statements and its calls apart.
#include "agent/coreclr/il_outline.h"

#include "clrscope/il/codec.h"

namespace clrscope::agent {
namespace {

std::string_view short_method_name(const metadata::Tables& tables, uint32_t token) {
    using metadata::Table;
    namespace columns = metadata::columns;
    if (metadata::table_of(token) == Table::method_spec)
        token = tables.token(columns::method_spec_method, metadata::row_of(token));
    const auto column =
        metadata::table_of(token) == Table::method_def ? columns::method_name : columns::member_ref_name;
    const std::string_view name = tables.string(column, metadata::row_of(token)).value_or("");
    return name.substr(name.rfind('.') + 1);
}

}  // namespace

IlOutline outline_in_image(const metadata::PeImage& image, const metadata::Tables& tables, uint32_t method_token) {
    constexpr uint32_t virtual_flag = 0x40;
    const uint32_t row = metadata::row_of(method_token);
    IlOutline outline{short_method_name(tables, method_token),
                      (tables.number(metadata::columns::method_flags, row) & virtual_flag) != 0};
    const auto body = il::decode(image.from(tables.number(metadata::columns::method_rva, row)));
    if (!body) return outline;
    for (const il::Line& line : *body) {
        const bool is_call = line.op == il::Op::call || line.op == il::Op::callvirt || line.op == il::Op::newobj;
        outline.steps.push_back({line.offset.value_or(0), line.op,
                                 is_call ? short_method_name(tables, line.token().value()) : "", !line.labels.empty()});
    }
    return outline;
}

}  // namespace clrscope::agent
