// Posts to one URL, over a connection that is kept. It verifies certificates, and follows no redirect.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/failure.h"

namespace clrscope::push {

constexpr std::chrono::seconds longest_connect{5};
constexpr std::chrono::seconds longest_post{15};
constexpr size_t longest_reply = size_t{64} << 10;

struct Reply {
    int status = 0;    // 0 if there was no answer
    std::string text;  // the start of the body, or why there was no answer
    std::chrono::seconds retry_after{};
    bool is_untrusted = false;  // the server's certificate did not pass
};

class HttpClient {
public:
    // Each header is "Name: value". Without a `ca_file`, the system's authorities are trusted.
    static Expected<std::unique_ptr<HttpClient>> open(const std::string& url, const std::vector<std::string>& headers,
                                                      const std::string& ca_file);
    virtual ~HttpClient() = default;

    // Returns within a second of `stop`.
    virtual Reply post(const std::string& body, const std::stop_token& stop) = 0;
};

}  // namespace clrscope::push
