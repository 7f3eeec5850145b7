// Prints its arguments as the shell's library splits them, one to a line, and exits with 7.
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>

int main(void) {
    int count = 0;
    wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 1; i < count; ++i) {
        char line[1024];
        DWORD size = WideCharToMultiByte(CP_UTF8, 0, words[i], -1, line, sizeof line, NULL, NULL);
        line[size - 1] = '\n';
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), line, size, &size, NULL);
    }
    return 7;
}
