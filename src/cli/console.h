// What the commands need from the system for their streams and for the user's shell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clrscope::cli {

enum class Stream : uint8_t { output, messages };

// In UTF-8.
std::vector<std::string> arguments_after_program(int count, char** arguments);

// Once, at the start.
void prepare_streams();
// 0 unless it is a terminal.
size_t width_of(Stream stream);
// Leaves the reason for a failure in errno.
bool write_to(Stream stream, std::string_view text);
bool has_reader_gone();

struct Character {
    size_t bytes = 1;
    char32_t code = 0;
    int columns = -1;  // negative if it must not reach a terminal
};
// Of UTF-8, whatever the user's locale is.
Character decode_character(std::string_view text);

// As a shell would need it typed. The result is harmless.
std::string shell_quoted(std::string_view word);
// What sets a variable in sh, or on Windows in PowerShell.
std::string shell_export(const std::string& name, const std::string& value);

}  // namespace clrscope::cli
