// Looks like a program on .NET Framework: it loads the DLL that it is given, and runs until its input closes.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int wmain(int count, wchar_t** arguments) {
    if (count != 2 || !LoadLibraryW(arguments[1])) return EXIT_FAILURE;
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF) continue;
    return EXIT_SUCCESS;
}
