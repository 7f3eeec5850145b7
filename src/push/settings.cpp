// Where periods are pushed, and what they are called there.
#include "push/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <set>

#include "base/file.h"
#include "base/process.h"
#include "clrscope/text.h"
#include "push/system.h"

namespace clrscope::push {
namespace {

// Pyroscope's defaults. Of its 30 labels, six are the tool's own.
constexpr size_t most_given_labels = 24, longest_label_key = 1024, longest_label_value = 2048, longest_tenant = 150;

bool is_alphanumeric_or(std::string_view others, std::string_view text) {
    return std::ranges::all_of(text, [&](char each) {
        return std::isalnum(static_cast<unsigned char>(each)) != 0 || others.find(each) != std::string_view::npos;
    });
}

struct GivenUrl {
    std::string shown;
    std::string credentials;
};

bool is_host_and_port(std::string_view text) {
    const size_t host_end = text.starts_with('[') ? text.find(']') + 1 : std::min(text.find(':'), text.size());
    if (host_end == 0 || !is_alphanumeric_or("-._:[]", text)) return false;
    if (host_end == text.size()) return true;
    uint16_t port = 0;
    const char* const end = text.data() + text.size();
    return text[host_end] == ':' && std::from_chars(text.data() + host_end + 1, end, port).ptr == end && port != 0;
}

// No error repeats the URL: where a wrong one keeps its credentials is not known.
Expected<GivenUrl> parse_push_url(std::string_view url) {
    constexpr const char* cure = "Give the server's address, as in --push http://pyroscope:4040";
    if (!url.starts_with("http://") && !url.starts_with("https://"))
        return fail_usage("the URL of --push does not start with http:// or https://", cure);
    const std::string scheme(url.substr(0, url.find('/') + 2));
    url.remove_prefix(scheme.size());

    std::string credentials;
    if (const size_t at = url.rfind('@'); at != std::string_view::npos) {
        credentials = url.substr(0, at);
        url.remove_prefix(at + 1);
    }
    if (credentials.find_first_of("/?#") != std::string::npos) {
        return fail_usage("the URL of --push has /, ? or # before an @",
                          "Put credentials in PYROSCOPE_BASIC_AUTH_USER and PYROSCOPE_BASIC_AUTH_PASSWORD.");
    }
    if (!is_host_and_port(url.substr(0, url.find('/'))) || !is_alphanumeric_or("-._~:[]/%+=,", url))
        return fail_usage("the URL of --push is not a host with an optional port and path", cure);
    // Pyroscope's pages give whole endpoints too.
    for (const std::string_view ending : {"/", "/push.v1.PusherService/Push", "/ingest"}) {
        while (url.ends_with(ending)) url.remove_suffix(ending.size());
    }
    return GivenUrl{scheme + std::string(url), credentials};
}

Expected<> check_label_value(std::string_view what, const std::string& value) {
    if (value.size() <= longest_label_value && to_utf8(to_utf16(value)) == value) return {};
    return fail_usage(fmt::format("Pyroscope would refuse the value of {}", what),
                      fmt::format("Give UTF-8 text of at most {} bytes.", longest_label_value));
}

Expected<> check_label_key(const std::string& key) {
    if (!key.empty() && key.size() <= longest_label_key && is_alphanumeric_or("_.", key) && !key.starts_with("__") &&
        std::isdigit(static_cast<unsigned char>(key[0])) == 0)
        return {};
    return fail_usage(fmt::format("'{:.60}' cannot be a label's key", key),
                      "Use letters, digits, _ and dots, and start with neither a digit nor __.");
}

Expected<Naming> parse_naming(const SettingsText& text) {
    if (text.labels.size() > most_given_labels) {
        return fail_usage(fmt::format("{} labels are more than Pyroscope takes", text.labels.size()),
                          fmt::format("Give at most {}.", most_given_labels));
    }
    Naming naming{text.service.empty() ? environment_variable("PYROSCOPE_APPLICATION_NAME") : text.service};
    if (const auto checked = check_label_value("--service", naming.service); !checked) return fail(checked.error());
    std::set<std::string> keys;
    if (!text.service.empty()) keys.insert("service_name");
    for (const std::string& label : text.labels) {
        const size_t sign = label.find('=');
        if (sign == std::string::npos)
            return fail_usage(fmt::format("--label '{:.60}' has no value", label), "Give KEY=VALUE, as in env=prod");
        std::string key = label.substr(0, sign);
        const std::string value = label.substr(sign + 1);
        const auto checked = check_label_key(key).and_then([&] { return check_label_value("--label " + key, value); });
        if (!checked) return fail(checked.error());
        (key == "service_name" ? naming.service : naming.labels[key]) = value;
        // As a server may be set to do.
        std::ranges::replace(key, '.', '_');
        if (!keys.insert(key).second) return fail_usage("the label " + key + " is given twice", "Give it once.");
    }
    // Of two profiles with the same labels and time, Pyroscope keeps one.
    naming.labels.try_emplace("hostname", to_utf8(to_utf16(host_name())));
    return naming;
}

Expected<std::string> parse_tenant(const std::string& given) {
    std::string tenant = given.empty() ? environment_variable("PYROSCOPE_TENANT_ID") : given;
    if (tenant.size() <= longest_tenant && is_alphanumeric_or("!-_.*'()", tenant) && tenant != "." && tenant != "..")
        return tenant;
    return fail_usage(fmt::format("'{:.60}' cannot be a tenant id", tenant),
                      fmt::format("Use at most {} letters, digits and characters of !-_.*'()", longest_tenant));
}

}  // namespace

Expected<Settings> parse_settings(const SettingsText& text) {
    const auto url = parse_push_url(text.url);
    if (!url) return fail(url.error());
    const auto credentials = take_credentials(url->credentials);
    if (!credentials) return fail(credentials.error());
    const auto tenant = parse_tenant(text.tenant);
    if (!tenant) return fail(tenant.error());
    const auto naming = parse_naming(text);
    if (!naming) return fail(naming.error());
    if (!text.ca_file.empty()) {
        if (!url->shown.starts_with("https://"))
            return fail_usage("--ca-file is for a URL that starts with https://", "Change the URL, or leave it out.");
        if (const auto readable = InputFile::open(text.ca_file); !readable) return fail(readable.error());
    }
    return Settings{{url->shown, *credentials, *tenant, text.ca_file}, *naming};
}

}  // namespace clrscope::push
