# shellcheck shell=bash disable=SC2154 # setup.sh sets deps
# What the tests of the packages need beyond the other parts.

install_package_test_tools() {
    local conda
    install_packages binutils dpkg-dev zip unzip git man-db bash-completion zsh fish
    [[ -d $deps/glibc-2.17/x86_64-conda-linux-gnu ]] && return
    for conda in micromamba mamba conda; do
        has "$conda" || continue
        step "Unpacking glibc 2.17, and a C++ runtime for it, in .deps"
        "$conda" create --yes --quiet --no-deps --prefix "$deps/glibc-2.17" --override-channels --channel conda-forge \
            sysroot_linux-64=2.17 libstdcxx=14 libgcc=14
        return
    done
    fail "glibc 2.17 is missing, and comes from conda-forge" "Install micromamba."
}
