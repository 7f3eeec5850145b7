# shellcheck shell=bash
# Cross-compiles all of clrscope for x64 Windows, and tests it on the real Windows runtimes under Wine.
# shellcheck source=scripts/lib/ports.sh
source scripts/lib/ports.sh

readonly windows_runtimes=(8.0.31 10.0.12)

prepare_target() {
    install_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64
}

build_target() {
    configure win-x64 -DCLRSCOPE_TESTS=ON
    cmake --build build/win-x64 --parallel "$(nproc)" --target src/all
    cp build/lib/clrscope/ClrScope.* build/win-x64/lib/clrscope
}

build_target_tests() {
    local out=build/win-x64/programs version
    install_sdk
    cmake --build build/win-x64 --parallel "$(nproc)" --target windows_tests
    for version in "${windows_runtimes[@]}"; do
        unpack_runtime win-x64 "$version" hostfxr.dll
        # shellcheck disable=SC2154 # setup.sh sets it
        cp --remove-destination build/win-x64/tests/windows/dotnet.exe "$deps/win-x64/dotnet-${version%%.*}"
    done
    mkdir -p "$out"
    cp --recursive --update build/programs/{Scenarios,Subjects,Symptoms,Traced} "$out"
    cp build/win-x64/tests/windows/lib{scenarios,transient}.dll "$out/Scenarios"
}

test_target() {
    PYTHONPATH=tests/e2e:tests/e2e/tracing /usr/bin/python3 -m pytest tests/windows
}
