// What a server's reply means for the period that was posted, and how to tell the user.
#include "push/verdict.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace clrscope::push {
namespace {

constexpr size_t longest_shown_reply = 300;

bool is_web_page(const Reply& reply) { return reply.text.starts_with('<'); }
bool asks_for_credentials(int status) { return status == 401 || status == 403; }

// Connect's errors are JSON. A server or a proxy may repeat what it was sent.
std::string words_of(const Reply& reply, const Credentials& credentials) {
    if (is_web_page(reply)) return "a web page";
    const auto json = nlohmann::json::parse(reply.text, nullptr, false);
    std::string words = reply.text;
    if (!json.is_discarded()) {
        // Written again, any other JSON has lost the escapes that could disguise a secret.
        const auto message = json.find("message");
        words = message != json.end() && message->is_string() ? message->get<std::string>() : json.dump();
    }
    words = without_url_credentials(credentials.hidden_in(std::move(words))).substr(0, longest_shown_reply);
    words.erase(words.find_last_not_of(" .\r\n") + 1);
    return words;
}

const char* cure_for(const Reply& reply) {
    if (reply.is_untrusted) return "Periods wait on disk. Check the host's name, or give its authority with --ca-file.";
    switch (verdict_on(reply)) {
        case Verdict::refused: return "That period is dropped, and later ones are sent.";
        case Verdict::misdirected:
            return asks_for_credentials(reply.status)
                       ? "Periods wait on disk. Check the credentials and the tenant id."
                       : "Periods wait on disk. Give Pyroscope's own URL: redirects are not followed.";
        default: return "Periods wait on disk, and are tried again.";
    }
}

}  // namespace

Verdict verdict_on(const Reply& reply) {
    const int status = reply.status;
    if (status == 0 || status == 408 || status == 429 || status >= 500) return Verdict::try_again;
    // Grafana's own address, or a page to sign in on, says 200 to anything.
    if (status < 300) return is_web_page(reply) ? Verdict::misdirected : Verdict::accepted;
    const bool is_misdirected =
        status < 400 || asks_for_credentials(status) || status == 404 || status == 405 || status == 407;
    return is_misdirected ? Verdict::misdirected : Verdict::refused;
}

Failure trouble_with(const Reply& reply, const Server& server) {
    std::string reason = words_of(reply, server.credentials);
    if (reply.status != 0) reason = fmt::format("it answers {}{}{}", reply.status, reason.empty() ? "" : ", ", reason);
    return {fmt::format("cannot push to {}: {}", server.url, reason), cure_for(reply)};
}

}  // namespace clrscope::push
