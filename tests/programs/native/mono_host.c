// A program that embeds Mono, and knows nothing of profilers: mono-host ASSEMBLY ARGUMENT...
#include <mono/jit/jit.h>
#include <mono/metadata/assembly.h>
#include <mono/metadata/mono-config.h>
#include <mono/metadata/mono-debug.h>

int main(int count, char** arguments) {
    mono_config_parse(NULL);
    MonoDomain* const domain = mono_jit_init(arguments[1]);
    mono_debug_init(MONO_DEBUG_FORMAT_MONO);
    mono_debug_domain_create(domain);
    MonoAssembly* const assembly = mono_domain_assembly_open(domain, arguments[1]);
    if (!assembly) return 2;
    const int code = mono_jit_exec(domain, assembly, count - 1, arguments + 1);
    mono_jit_cleanup(domain);
    return code;
}
