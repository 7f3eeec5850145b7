// Windows's command lines. CommandLineToArgvW would load the shell's libraries into the profiled program.
#include "base/command_line.h"

namespace clrscope {
namespace {

// In the program's name, a backslash is always itself and a quote only groups.
std::string take_word(std::string_view& line, bool is_program) {
    std::string word;
    bool is_quoted = false;
    size_t backslashes = 0;
    for (; !line.empty() && (is_quoted || (line[0] != ' ' && line[0] != '\t')); line.remove_prefix(1)) {
        if (line[0] != '"') {
            word += line[0];
            backslashes = line[0] == '\\' && !is_program ? backslashes + 1 : 0;
            continue;
        }
        word.resize(word.size() - (backslashes + 1) / 2);
        if (backslashes % 2 == 1) {
            word += '"';
        } else if (is_quoted && !is_program && line.starts_with("\"\"")) {
            word += '"';
            line.remove_prefix(1);
        } else {
            is_quoted = !is_quoted;
        }
        backslashes = 0;
    }
    return word;
}

}  // namespace

std::vector<std::string> words_of_windows_command(std::string_view line) {
    std::vector<std::string> words;
    for (size_t start = 0; (start = line.find_first_not_of(" \t")) != std::string_view::npos;) {
        line.remove_prefix(start);
        words.push_back(take_word(line, words.empty()));
    }
    return words;
}

std::string windows_argument(std::string_view word) {
    if (!word.empty() && word.find_first_of(" \t\n\v\"&|<>^(),;") == std::string_view::npos) return std::string(word);
    std::string quoted = "\"";
    size_t backslashes = 0;
    for (const char letter : word) {
        if (letter == '"') quoted.append(backslashes + 1, '\\');
        quoted += letter;
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return quoted.append(backslashes, '\\') + '"';
}

std::string windows_command(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + windows_argument(word);
    return line;
}

}  // namespace clrscope
