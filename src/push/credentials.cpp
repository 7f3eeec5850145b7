// The credentials for the server: where they come from, and keeping them out of what is shown.
#include "push/credentials.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/base64.h"
#include "push/system.h"

namespace clrscope::push {
namespace {

constexpr std::string_view stars = "***";

// A secret that was written with `echo` ends in a newline.
std::string take_secret(const char* variable) {
    std::string value = take_environment_variable(variable);
    value.erase(value.find_last_not_of("\r\n") + 1);
    return value;
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (size_t at = 0; at < text.size(); ++at) {
        uint8_t byte = 0;
        const char* const digits = text.data() + at + 1;
        const bool is_escape =
            text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += is_escape ? static_cast<char>(byte) : text[at];
        if (is_escape) at += 2;
    }
    return decoded;
}

Credentials basic_credentials(const std::string& user, const std::string& password) {
    const std::string encoded = base64(user + ":" + password);
    return {"Basic " + encoded, {encoded, password.empty() ? user : password}};
}

}  // namespace

std::string Credentials::hidden_in(std::string text) const {
    for (const std::string& secret : secrets) {
        if (secret.empty()) continue;
        for (size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += stars.size())
            text.replace(at, secret.size(), stars);
    }
    return text;
}

Expected<Credentials> take_credentials(std::string_view from_url) {
    const std::string user = take_secret("PYROSCOPE_BASIC_AUTH_USER");
    const std::string password = take_secret("PYROSCOPE_BASIC_AUTH_PASSWORD");
    const std::string token = take_secret("PYROSCOPE_AUTH_TOKEN");
    if (user.empty() != password.empty()) {
        return fail_usage("only one of PYROSCOPE_BASIC_AUTH_USER and PYROSCOPE_BASIC_AUTH_PASSWORD is set",
                          "Set both, or neither.");
    }
    if (!user.empty() + !token.empty() + !from_url.empty() > 1) {
        return fail_usage("there is more than one set of credentials for --push",
                          "Keep one of: PYROSCOPE_BASIC_AUTH_USER with PYROSCOPE_BASIC_AUTH_PASSWORD, "
                          "PYROSCOPE_AUTH_TOKEN, and USER:PASSWORD@ in the URL.");
    }
    if (!std::ranges::all_of(token, [](unsigned char each) { return each > ' ' && each <= '~'; })) {
        return fail_usage("PYROSCOPE_AUTH_TOKEN has a space, or a character that a header cannot hold",
                          "Set it to the token alone, without the word Bearer.");
    }
    if (!token.empty()) return Credentials{"Bearer " + token, {token}};
    if (!user.empty()) return basic_credentials(user, password);
    if (from_url.empty()) return Credentials{};
    const size_t colon = std::min(from_url.find(':'), from_url.size());
    const std::string_view name = from_url.substr(0, colon);
    const std::string_view secret = from_url.substr(std::min(colon + 1, from_url.size()));
    Credentials credentials = basic_credentials(percent_decoded(name), percent_decoded(secret));
    credentials.secrets.emplace(credentials.secrets.begin(), secret.empty() ? name : secret);
    return credentials;
}

std::string without_url_credentials(std::string text) {
    const size_t slashes = text.find("://"), end = text.rfind('@');
    if (slashes != std::string::npos && end != std::string::npos && end > slashes)
        text.replace(slashes + 3, end - (slashes + 3), stars);
    return text;
}

}  // namespace clrscope::push
