// Embeds Mono, with the profiler linked in: witness-host DESCRIPTION ASSEMBLY ARGUMENT...
#include <mono/jit/jit.h>
#include <mono/metadata/assembly.h>
#include <mono/metadata/mono-config.h>
#include <mono/metadata/profiler.h>

int main(int count, char** arguments) {
    mono_config_parse(nullptr);
    mono_profiler_load(arguments[1]);
    MonoDomain* const domain = mono_jit_init(arguments[2]);
    const int code = mono_jit_exec(domain, mono_domain_assembly_open(domain, arguments[2]), count - 2, arguments + 2);
    mono_jit_cleanup(domain);
    return code;
}
