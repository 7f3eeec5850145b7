// A library to look symbols up in: the build strips it, and keeps its private names in a debug file.
__attribute__((visibility("default"))) int exported(int value) { return value + 1; }

static int private_function(int value) { return value * 3; }

__attribute__((visibility("default"))) int (*private_address(void))(int) { return private_function; }
