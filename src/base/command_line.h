// Windows gives a program one line, which the program splits into words by the rules of Microsoft's C library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clrscope {

std::vector<std::string> words_of_windows_command(std::string_view line);

// In quotes if it needs them. The program's own name can hold no quote.
std::string windows_argument(std::string_view word);
std::string windows_command(const std::vector<std::string>& words);

}  // namespace clrscope
