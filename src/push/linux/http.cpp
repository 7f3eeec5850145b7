// HTTP and TLS through libcurl.
#include "push/http.h"

#include <curl/curl.h>

#include <array>
#include <filesystem>

#include "base/process.h"

namespace clrscope::push {
namespace {

// A tool that carries libcurl runs on other distributions than the one that told libcurl where this file is.
std::string system_authorities() {
    if (std::string chosen = environment_variable("SSL_CERT_FILE"); !chosen.empty()) return chosen;
    for (const char* const file :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
        if (std::error_code unknown; std::filesystem::exists(file, unknown)) return file;
    }
    return {};
}

size_t keep_reply_text(char* bytes, size_t /*always_one*/, size_t count, void* reply) {
    std::string& text = static_cast<Reply*>(reply)->text;
    text.append(bytes, count);
    return text.size() < longest_reply ? count : 0;
}

int is_post_stopped(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

class CurlClient : public HttpClient {
public:
    CurlClient(const std::string& url, const std::vector<std::string>& headers, const std::string& ca_file) {
        for (const std::string& header : headers) headers_ = curl_slist_append(headers_, header.c_str());
        headers_ = curl_slist_append(headers_, "Expect:");
        set(CURLOPT_URL, url.c_str());
        set(CURLOPT_HTTPHEADER, headers_);
        // A carried libcurl has neither HTTP/2 nor Kerberos.
        set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
        set(CURLOPT_SOCKS5_AUTH, CURLAUTH_BASIC);
        if (const std::string file = ca_file.empty() ? system_authorities() : ca_file; !file.empty()) {
            set(CURLOPT_CAINFO, file.c_str());
            set(CURLOPT_CAPATH, nullptr);
        }
        set(CURLOPT_CONNECTTIMEOUT, long{longest_connect.count()});
        set(CURLOPT_TIMEOUT, long{longest_post.count()});
        set(CURLOPT_NOSIGNAL, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
        set(CURLOPT_QUICK_EXIT, 1L);  // or a stop waits for a name server that does not answer
#endif
        set(CURLOPT_ERRORBUFFER, error_.data());
        set(CURLOPT_WRITEFUNCTION, keep_reply_text);
        set(CURLOPT_XFERINFOFUNCTION, is_post_stopped);
        set(CURLOPT_NOPROGRESS, 0L);
    }
    CurlClient(const CurlClient&) = delete;

    ~CurlClient() override {
        curl_easy_cleanup(curl_);
        curl_slist_free_all(headers_);
    }

    Reply post(const std::string& body, const std::stop_token& stop) override {
        Reply reply;
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
        set(CURLOPT_POSTFIELDS, body.data());
        set(CURLOPT_WRITEDATA, &reply);
        set(CURLOPT_XFERINFODATA, &stop);
        const CURLcode outcome = curl_easy_perform(curl_);
        long status = 0;
        curl_easy_getinfo(curl_, CURLINFO_RESPONSE_CODE, &status);
        // A final status stands even if the rest of the answer never came.
        if (status < 200) {
            return {.text = error_[0] != 0 ? error_.data() : curl_easy_strerror(outcome),
                    .is_untrusted = outcome == CURLE_PEER_FAILED_VERIFICATION || outcome == CURLE_SSL_CACERT_BADFILE};
        }
        curl_off_t retry_after = 0;
        curl_easy_getinfo(curl_, CURLINFO_RETRY_AFTER, &retry_after);
        reply.status = static_cast<int>(status);
        reply.retry_after = std::chrono::seconds(retry_after);
        return reply;
    }

private:
    void set(CURLoption option, auto value) { curl_easy_setopt(curl_, option, value); }

    CURL* curl_ = curl_easy_init();
    curl_slist* headers_ = nullptr;
    std::array<char, CURL_ERROR_SIZE> error_{};
};

}  // namespace

Expected<std::unique_ptr<HttpClient>> HttpClient::open(const std::string& url, const std::vector<std::string>& headers,
                                                       const std::string& ca_file) {
    if (const CURLcode outcome = curl_global_init(CURL_GLOBAL_DEFAULT); outcome != CURLE_OK)
        return fail(std::string("cannot start libcurl: ") + curl_easy_strerror(outcome), "Check its installation.");
    return std::make_unique<CurlClient>(url, headers, ca_file);
}

}  // namespace clrscope::push
