# shellcheck shell=bash
# Cross-compiles all of clrscope for arm64 Linux, and tests it on the real runtimes under qemu-user.
# shellcheck source=scripts/lib/ports.sh
source scripts/lib/ports.sh

readonly arm64_runtimes=(8.0.31 10.0.12)
readonly arm64_libraries=(
    libelf-dev libelf1 libdw-dev libdw1 libncurses-dev libncursesw6 libtinfo6 zlib1g-dev zlib1g liblzma-dev liblzma5
    libbz2-1.0 libcurl4-openssl-dev libssl-dev
)

# apt keeps its lists for arm64 in .deps, so the system's architectures stay as they are.
unpack_arm64_libraries() {
    local root=$deps/linux-arm64/libraries staging=$deps/linux-arm64/staging package link
    [[ -f $root/packages && $(<"$root/packages") == "${arm64_libraries[*]}" ]] && return
    has apt-get || fail "this is not Debian, so arm64 libraries cannot be fetched" "Build on an arm64 machine."

    step "Unpacking Debian's arm64 libraries in .deps"
    rm -rf "$staging" "$root"
    mkdir -p "$staging/lists/partial" "$root/usr/lib"
    ln -s usr/lib "$root/lib"
    local apt=(apt-get -qq -o Dir::State::Lists="$staging/lists" -o Dir::Cache="$staging" -o Dir::State::status=/dev/null
        -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id --user --name)")
    "${apt[@]}" update
    (cd "$staging" && "${apt[@]}" download "${arm64_libraries[@]}")
    for package in "$staging"/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar --extract --keep-directory-symlink --directory "$root"
    done
    find "$root" -lname '/*' | while read -r link; do
        ln --symbolic --force --no-dereference --relative "$root$(readlink "$link")" "$link"
    done
    echo "${arm64_libraries[*]}" >"$root/packages"
    rm -rf "$staging"
}

prepare_target() {
    install_packages g++-aarch64-linux-gnu pkg-config qemu-user
    unpack_arm64_libraries
}

build_target() {
    configure linux-arm64
    cmake --build build/linux-arm64 --parallel "$(nproc)" --target src/all
    cp build/lib/clrscope/ClrScope.* build/linux-arm64/lib/clrscope
}

build_target_tests() {
    local version
    install_sdk
    for version in "${arm64_runtimes[@]}"; do
        install_port_runtime linux-arm64 "$version" aarch64-linux-gnu-gcc
    done
    build_port_programs linux-arm64 aarch64-linux-gnu-gcc -mbranch-protection=standard
}

test_target() {
    run_port_tests test_arm64.py
}
