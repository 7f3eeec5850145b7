// The checks on a metadata call's arguments.
#include "clr/metadata_call.h"

#include <algorithm>

#include "clrscope/com/metadata_import.h"

namespace clrscope::clr {
namespace {

Status parse_signature_as(SignatureKind kind, Blob blob) {
    switch (kind) {
        case SignatureKind::method: return parse_method_signature(blob).status();
        case SignatureKind::field: return parse_field_signature(blob).status();
        case SignatureKind::property: return parse_property_signature(blob).status();
        case SignatureKind::locals: return parse_locals_signature(blob).status();
        case SignatureKind::method_spec: return parse_method_spec(blob).status();
    }
    return HResult::bad_signature;
}

}  // namespace

void MetaDataCall::require(Status status) {
    if (status_) status_ = status;
}

Token MetaDataCall::of_kind(Token token, TokenKinds allowed) {
    require(allowed.has(token.kind()));
    return token;
}

Token MetaDataCall::row(Token token, TokenKinds allowed) {
    of_kind(token, allowed);
    if (!importer_) importer_ = view(scope_, com::IMetaDataImport::iid);
    if (status_) require(is_true(com::call(importer_, &com::IMetaDataImport::is_valid_token, token)));
    return token;
}

const Token* MetaDataCall::rows(std::vector<Token> tokens, TokenKinds allowed) {
    if (tokens.empty()) return nullptr;
    for (const Token token : tokens) row(token, allowed);
    tokens.emplace_back();
    return lists_.emplace_front(std::move(tokens)).data();
}

const Token* MetaDataCall::rows(const std::vector<MethodDefToken>& methods) {
    return rows(std::vector<Token>(methods.begin(), methods.end()), {TokenKind::method_def});
}

const char16_t* MetaDataCall::name(std::string_view text) {
    if (text.size() > most_name_bytes) require(HResult::too_big);
    if (!status_) return u"";
    require(text.find('\0') == std::string_view::npos);
    return names_.emplace_front(to_utf16(text)).c_str();
}

const std::uint8_t* MetaDataCall::bytes(Blob blob) {
    static constexpr std::uint8_t nothing = 0;
    return blob.empty() ? &nothing : blob.data();
}

com::U32 MetaDataCall::size(Blob blob) {
    constexpr std::size_t most_blob_bytes = 0x1fffffff;  // what a blob's length prefix can say
    if (blob.size() > most_blob_bytes) require(HResult::too_big);
    return static_cast<com::U32>(blob.size());
}

com::U32 MetaDataCall::signature_size(Blob blob, std::initializer_list<SignatureKind> allowed) {
    require(signature_kind_of(blob).and_then([&](SignatureKind kind) -> Status {
        if (std::ranges::count(allowed, kind) == 0) return HResult::bad_signature;
        return parse_signature_as(kind, blob);
    }));
    return size(blob);
}

com::Object* MetaDataCall::view(com::Object* scope, const Guid& iid) {
    ComPtr<com::IUnknown>& held = views_.emplace_front();
    com::Object* found = nullptr;
    require(com::call(scope, &com::IUnknown::query_interface, &iid, &found));
    held = ComPtr<com::IUnknown>::adopt(found);
    return found;
}

}  // namespace clrscope::clr
