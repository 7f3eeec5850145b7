// Stands in for each function of the libraries that a carried libcurl does without: see cmake/http.cmake.

// Only libssh2's start and end, and libidn2's version, are ever asked for. To those, 0 means "done" and "not there".
extern "C" long clrscope_left_out_of_curl() { return 0; }
