// HTTP and TLS through WinHTTP, with the system's proxy and certificate store.
#include "push/http.h"

#include <windows.h>
#include <winhttp.h>

#include <future>
#include <thread>

#include "base/windows/wide.h"

namespace clrscope::push {
namespace {

using InternetHandle = std::shared_ptr<void>;

InternetHandle owning_internet(HINTERNET handle) {
    return handle ? InternetHandle(handle, WinHttpCloseHandle) : nullptr;
}

Reply winhttp_failure() {
    const DWORD error = GetLastError();
    const bool is_untrusted = error == ERROR_WINHTTP_SECURE_FAILURE;
    const char* const reason = is_untrusted                               ? "its certificate is not trusted"
                               : error == ERROR_WINHTTP_NAME_NOT_RESOLVED ? "its name is not known"
                               : error == ERROR_WINHTTP_TIMEOUT           ? "it does not answer"
                                                                          : "the connection failed";
    return {.text = std::string(reason) + " (WinHTTP error " + std::to_string(error) + ")",
            .is_untrusted = is_untrusted};
}

DWORD numeric_header(const InternetHandle& request, DWORD header) {
    DWORD value = 0, size = sizeof value;
    const bool found = WinHttpQueryHeaders(request.get(), header | WINHTTP_QUERY_FLAG_NUMBER, nullptr, &value, &size,
                                           WINHTTP_NO_HEADER_INDEX);
    return found ? value : 0;
}

struct Endpoint {
    InternetHandle session;
    InternetHandle connection;
    std::wstring path;
    std::wstring headers;
    DWORD flags = 0;

    Reply post(std::string body) const {
        const InternetHandle request = owning_internet(
            WinHttpOpenRequest(connection.get(), L"POST", path.c_str(), nullptr, nullptr, nullptr, flags));
        DWORD unwanted = WINHTTP_DISABLE_REDIRECTS | WINHTTP_DISABLE_COOKIES | WINHTTP_DISABLE_AUTHENTICATION;
        if (!request || !WinHttpSetOption(request.get(), WINHTTP_OPTION_DISABLE_FEATURE, &unwanted, sizeof unwanted) ||
            !WinHttpSendRequest(request.get(), headers.c_str(), headers.size(), body.data(), body.size(), body.size(),
                                0) ||
            !WinHttpReceiveResponse(request.get(), nullptr))
            return winhttp_failure();
        Reply reply{static_cast<int>(numeric_header(request, WINHTTP_QUERY_STATUS_CODE)),
                    std::string(longest_reply, '\0'),
                    std::chrono::seconds(numeric_header(request, WINHTTP_QUERY_RETRY_AFTER))};
        size_t size = 0;
        for (DWORD count = 1; count != 0 && size < longest_reply; size += count) {
            if (!WinHttpReadData(request.get(), &reply.text[size], longest_reply - size, &count)) break;
        }
        reply.text.resize(size);
        return reply;
    }
};

class WinHttpClient : public HttpClient {
public:
    explicit WinHttpClient(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

    // A blocking call of WinHTTP cannot be cancelled, so it has a thread that can be left behind.
    Reply post(const std::string& body, const std::stop_token& stop) override {
        std::packaged_task<Reply()> task([endpoint = endpoint_, body] { return endpoint.post(body); });
        std::future<Reply> reply = task.get_future();
        std::thread(std::move(task)).detach();
        while (reply.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
            if (stop.stop_requested()) return {};
        }
        return reply.get();
    }

private:
    Endpoint endpoint_;
};

}  // namespace

Expected<std::unique_ptr<HttpClient>> HttpClient::open(const std::string& url, const std::vector<std::string>& headers,
                                                       const std::string& ca_file) {
    if (!ca_file.empty()) {
        return fail_usage("--ca-file does not work on Windows",
                          "Add the authority to the system's store: certutil -addstore Root FILE");
    }
    const auto cannot_start = [] {
        return fail("cannot start WinHTTP: error " + std::to_string(GetLastError()), "Check the URL of --push.");
    };
    const std::wstring wide_url = wide_of(url);
    URL_COMPONENTS parts{.dwStructSize = sizeof parts, .dwHostNameLength = 1, .dwUrlPathLength = 1};
    if (!WinHttpCrackUrl(wide_url.c_str(), 0, 0, &parts)) return cannot_start();

    Endpoint endpoint{.path = {parts.lpszUrlPath, parts.dwUrlPathLength},
                      .flags = parts.nScheme == INTERNET_SCHEME_HTTPS ? DWORD{WINHTTP_FLAG_SECURE} : 0};
    for (const std::string& header : headers) endpoint.headers += wide_of(header + "\r\n");
    endpoint.session = owning_internet(WinHttpOpen(nullptr, WINHTTP_ACCESS_TYPE_AUTOMATIC_PROXY, nullptr, nullptr, 0));
    if (!endpoint.session) return cannot_start();
    const auto connect_ms = static_cast<int>(std::chrono::milliseconds(longest_connect).count());
    const auto post_ms = static_cast<int>(std::chrono::milliseconds(longest_post).count());
    WinHttpSetTimeouts(endpoint.session.get(), connect_ms, connect_ms, post_ms, post_ms);
    const std::wstring host(parts.lpszHostName, parts.dwHostNameLength);
    endpoint.connection = owning_internet(WinHttpConnect(endpoint.session.get(), host.c_str(), parts.nPort, 0));
    if (!endpoint.connection) return cannot_start();
    return std::make_unique<WinHttpClient>(std::move(endpoint));
}

}  // namespace clrscope::push
