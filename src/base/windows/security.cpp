// Who may open what this process makes.
#include "base/windows/security.h"

#include <aclapi.h>
#include <sddl.h>

#include <array>

#include "base/windows/handle.h"
#include "base/windows/wide.h"

namespace clrscope {
namespace {

// TOKEN_USER and TOKEN_OWNER both start with a pointer to the id that follows them.
class TokenId {
public:
    TokenId(HANDLE process, TOKEN_INFORMATION_CLASS which) {
        HANDLE opened = nullptr;
        if (!OpenProcessToken(process, TOKEN_QUERY, &opened)) return;
        const Descriptor token = owning(opened);
        DWORD size = 0;
        if (!GetTokenInformation(opened, which, static_cast<void*>(words_.data()), sizeof words_, &size))
            words_[0] = nullptr;
    }
    TokenId(const TokenId&) = delete;

    PSID get() const { return words_[0]; }
    bool is(PSID other) const { return get() && EqualSid(get(), other); }

private:
    std::array<PSID, (sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE) / sizeof(PSID) + 1> words_{};
};

}  // namespace

OwnerOnly::OwnerOnly() {
    const TokenId owner(GetCurrentProcess(), TokenOwner);
    wchar_t* id = nullptr;
    if (!owner.get() || !ConvertSidToStringSidW(owner.get(), &id)) return;
    const std::unique_ptr<void, decltype(&LocalFree)> owned_id(id, LocalFree);
    const std::wstring rules = L"D:P(A;;GA;;;BA)(A;;GA;;;SY)(A;;GA;;;" + std::wstring(id) + L")";
    ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                         &attributes_.lpSecurityDescriptor, nullptr);
    descriptor_.reset(attributes_.lpSecurityDescriptor);
}

bool has_trusted_owner(HANDLE object) {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR found = nullptr;
    if (GetSecurityInfo(object, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr, nullptr, nullptr,
                        &found) != ERROR_SUCCESS) {
        return false;
    }
    const std::unique_ptr<void, decltype(&LocalFree)> descriptor(found, LocalFree);
    return owner &&
           (TokenId(GetCurrentProcess(), TokenUser).is(owner) || TokenId(GetCurrentProcess(), TokenOwner).is(owner) ||
            IsWellKnownSid(owner, WinBuiltinAdministratorsSid) || IsWellKnownSid(owner, WinLocalSystemSid));
}

std::string user_of_process(HANDLE process) {
    const TokenId user(process, TokenUser);
    std::array<wchar_t, 257> name{}, domain{};
    auto name_size = static_cast<DWORD>(name.size()), domain_size = name_size;
    SID_NAME_USE use{};
    const bool is_known = user.get() && LookupAccountSidW(nullptr, user.get(), name.data(), &name_size, domain.data(),
                                                          &domain_size, &use);
    return is_known ? utf8_of(name.data()) : "";
}

}  // namespace clrscope
