# shellcheck shell=bash
# The runtimes and programs that the tests of other targets run.

# unpack_runtime RID VERSION HOSTFXR lays out .deps/RID/dotnet-MAJOR, but for the `dotnet` command.
unpack_runtime() {
    local rid=$1 version=$2
    # shellcheck disable=SC2154 # setup.sh sets it
    local home=$deps/$rid/dotnet-${version%%.*} staging=$deps/$rid/staging
    local framework=shared/Microsoft.NETCore.App/$version

    if [[ ! -d $home/$framework ]]; then
        step "Installing .NET $version for $rid in .deps"
        rm -rf "$staging" "$home"
        sdk restore scripts/lib/runtime_pack.csproj -p:Rid="$rid" -p:RuntimeVersion="$version" \
            --packages "$staging/packs" --artifacts-path "$staging/artifacts" --disable-build-servers --verbosity quiet
        mkdir -p "$staging/home/$framework"
        find "$staging/packs/microsoft.netcore.app.runtime.$rid/$version/runtimes" -type f \
            -exec mv --target-directory "$staging/home/$framework" {} +
        mv "$staging/home/$framework/$3" "$staging/home"
        mv "$staging/home" "$home"
        rm -rf "$staging"
    fi
}

# install_port_runtime RID VERSION COMPILER... is for a kind of Linux. COMPILER builds its `dotnet`.
install_port_runtime() {
    unpack_runtime "$1" "$2" libhostfxr.so
    "${@:3}" -O2 -Wall -Wextra -Werror -o "$deps/$1/dotnet-${2%%.*}/dotnet" tests/ports/native/dotnet.c
}

# build_port_programs RID COMPILER... copies the managed test programs, and compiles their native half for RID.
build_port_programs() {
    local out=build/$1/programs
    mkdir -p "$out"
    cp --recursive --update build/programs/{Scenarios,Traced} "$out"
    "${@:2}" -O2 -Wall -Wextra -Werror -shared -fPIC -pthread -fomit-frame-pointer -fno-optimize-sibling-calls \
        -o "$out/Scenarios/libscenarios.so" tests/programs/native/scenarios.c
    cp "$out/Scenarios/libscenarios.so" "$out/Scenarios/libtransient.so"
}

# run_port_tests FILE runs that file of tests/ports, which borrows the checks of the end-to-end tests.
run_port_tests() {
    PYTHONPATH=tests/e2e:tests/e2e/tracing /usr/bin/python3 -m pytest "tests/ports/$1"
}
