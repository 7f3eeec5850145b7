# shellcheck shell=bash
# Builds for Alpine: the agent, the loader and the library against musl, and the tool with no need of a C library.
# shellcheck source=scripts/lib/ports.sh
source scripts/lib/ports.sh

readonly musl_runtimes=(8.0.34 10.0.12)
readonly zig_version=0.13
readonly musl_tools=$deps/linux-musl-x64
readonly musl_compiler=(musl-gcc -O2 -Wall -Wextra -Werror)

install_cxx_source() {
    local conda
    [[ -d $musl_tools/zig/lib/zig/libcxx ]] && return
    for conda in micromamba mamba conda; do
        has "$conda" || continue
        step "Unpacking zig $zig_version in .deps, for its copy of libc++"
        "$conda" create --yes --quiet --no-deps --prefix "$musl_tools/zig" --override-channels --channel conda-forge \
            "zig=$zig_version"
        return
    done
    fail "the source of libc++ is missing, and comes from conda-forge's zig" \
        "Install micromamba, or copy the lib folder of zig $zig_version to $musl_tools/zig/lib/zig."
}

prepare_target() {
    install_packages clang-22 musl-tools pkg-config liblzma-dev libbz2-dev
    install_cxx_source
    # The compiler must not see glibc's headers, which lie beside these.
    if [[ ! -d $musl_tools/headers ]]; then
        mkdir "$musl_tools/headers"
        ln -s /usr/include/{zconf.h,zlib.h,linux,asm-generic,x86_64-linux-gnu/asm} "$musl_tools/headers"
    fi
}

build_target() {
    configure release
    # With the lock of `configure`, because other parts of scripts/test use that tree meanwhile.
    flock CMakePresets.json cmake --build build --parallel "$(nproc)" --target clrscope-static
    install -D --compare build/clrscope-static build/linux-musl-x64/bin/clrscope
    cmake -S cmake/musl_cxx -B build/linux-musl-x64/cxx -G Ninja --log-level=WARNING \
        --toolchain "$PWD/cmake/toolchains/linux-musl-x64.cmake" >/dev/null
    cmake --build build/linux-musl-x64/cxx --parallel "$(nproc)"
    configure linux-musl-x64
    cmake --build build/linux-musl-x64 --parallel "$(nproc)"
    cp build/lib/clrscope/ClrScope.* build/linux-musl-x64/lib/clrscope
}

# The runtime needs a shared C++ library for musl, and Debian has none. Its own serves, given a few functions of glibc.
borrow_cpp_library() {
    local library
    mkdir -p "$musl_tools/lib"
    for library in libstdc++.so.6 libgcc_s.so.1; do
        cp "$(g++ -print-file-name=$library)" "$musl_tools/lib"
    done
    "${musl_compiler[@]}" -shared -fPIC -o "$musl_tools/lib/ld-linux-x86-64.so.2" tests/ports/native/glibc_extras.c
}

build_target_tests() {
    local version
    install_sdk
    borrow_cpp_library
    for version in "${musl_runtimes[@]}"; do
        # shellcheck disable=SC2016 # it is the loader's variable
        install_port_runtime linux-musl-x64 "$version" musl-gcc '-Wl,-rpath,$ORIGIN/../lib'
    done
    build_port_programs linux-musl-x64 musl-gcc
    "${musl_compiler[@]}" -shared -fPIC -o build/linux-musl-x64/programs/libforeign.so \
        tests/programs/native/foreign_profiler.c
}

test_target() {
    run_port_tests test_musl.py
}
