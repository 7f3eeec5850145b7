// The page: one HTML file that holds a profile and the code that shows it.
#include "viewer/page.h"

#include <fmt/format.h>

#include "base/base64.h"
#include "viewer/content.h"
#include "viewer/embedded.h"
#include "viewer/packing.h"

namespace clrscope::viewer {
namespace {

// Only this one script and this one style sheet may run, and nothing may be fetched.
std::string security_policy() {
    return fmt::format(
        "default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'",
        base64(embedded::script_hash), base64(embedded::style_hash));
}

// Names reach the file only as base64, so none can be taken for markup.
Expected<> write_html(Content content, const std::vector<std::string>& notes, formats::LineWriter output) {
    constexpr size_t bytes_per_line = size_t{3} << 10;
    content.notes.insert(content.notes.end(), notes.begin(), notes.end());
    const auto packed = pack(content);
    if (!packed) return fail(packed.error());

    output.write_line(R"(<!doctype html><html lang="en"><head><meta charset="utf-8">)");
    output.write_line(fmt::format(R"(<meta http-equiv="Content-Security-Policy" content="{}">)", security_policy()));
    output.write_line(R"(<meta name="viewport" content="width=device-width, initial-scale=1"><title>clrscope</title>)");
    output.write_line(fmt::format("<style>{}</style></head><body>\n{}", embedded::style, embedded::body));
    output.write_line(fmt::format(R"(<script type="module">{}</script>)", embedded::script));
    output.write_line(R"(<script type="application/octet-stream" id="content">)");
    for (size_t at = 0; at < packed->size(); at += bytes_per_line) {
        output.write_line(base64(std::string_view(*packed).substr(at, bytes_per_line)));
    }
    output.write_line("</script></body></html>");
    return output.finish();
}

}  // namespace

Expected<> write_page(const profile::Profile& profile, profile::Metric metric, formats::LineWriter output,
                      const PageOptions& options) {
    Content content = content_of(profile, metric, {}, options.period);
    content.findings = options.findings;
    return write_html(std::move(content), options.notes, std::move(output));
}

Expected<> write_diff_page(const profile::Profile& before, const profile::Profile& after, profile::Metric metric,
                           const std::vector<MethodChange>& changes, formats::LineWriter output,
                           const std::vector<std::string>& notes) {
    return write_html(content_of_difference(before, after, metric, changes), notes, std::move(output));
}

}  // namespace clrscope::viewer
