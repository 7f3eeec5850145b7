# shellcheck shell=bash
# Sourced by every script: moves to the repository's root, and defines the steps that install what is missing.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
readonly deps=$PWD/.deps

readonly build_packages=(
    g++ cmake ninja-build binutils libcli11-dev libfmt-dev nlohmann-json3-dev libexpected-dev zlib1g-dev libelf-dev
    libdw-dev libprotozero-dev libncurses-dev libcurl4-openssl-dev libssl-dev
)
readonly unit_test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev libmono-2.0-dev pkg-config)
readonly mono_packages=(mono-runtime mono-mcs libmono-system-core4.0-cil libmono-2.0-dev libmono-profiler pkg-config)
readonly dotnet_trace_version=10.0.750501
readonly older_runtimes=(8.0.31 9.0.20)

export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false

step() {
    echo "==> $*" >&2
}

# fail CAUSE CURE
fail() {
    printf 'error: %s\n  %s\n' "$1" "$2" >&2
    exit 1
}

show_usage() {
    echo "usage: $1"
    exit
}

# refuse_arguments USAGE ARGUMENT...
refuse_arguments() {
    printf 'error: unexpected arguments: %s\n  Run: %s\n' "${*:2}" "$1" >&2
    exit 2
}

has() {
    command -v "$1" >/dev/null
}

install_packages() {
    if ! has dpkg-query; then
        step "This is not Debian, so nothing is installed. It needs its equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        has sudo || fail "packages are missing, and there is no sudo" "As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    step "Installing ${missing[*]}"
    [[ -v CLRSCOPE_APT_IS_UPDATED ]] || "${as_root[@]}" apt-get update -qq
    export CLRSCOPE_APT_IS_UPDATED=1
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# configure PRESET [CMAKE_OPTION]...
configure() {
    local launcher=
    if has ccache; then launcher=ccache; fi
    # Parts of scripts/test run side by side.
    flock CMakePresets.json cmake --preset "$@" -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" --log-level=WARNING >/dev/null
}

# Runs one of the SDK's tools, which end before compiling their code a second time would pay off.
sdk() {
    DOTNET_TieredPGO=0 DOTNET_TC_CallCounting=0 DOTNET_gcServer=0 dotnet "$@"
}

is_sdk() {
    [[ $("$1" --list-sdks 2>/dev/null) =~ (^|$'\n')10\. ]]
}

download_sdk() {
    local conda
    step "Installing the .NET 10 SDK in .deps/sdk"
    mkdir -p "$deps"
    for conda in micromamba mamba conda; do
        if has "$conda"; then
            "$conda" create --yes --quiet --prefix "$deps/conda" --override-channels --channel conda-forge \
                dotnet-sdk=10 dotnet-aspnetcore=10
            ln -sfn conda/lib/dotnet "$deps/sdk"
            return
        fi
    done
    install_packages curl
    curl --fail --silent --show-error --location --output "$deps/dotnet-install.sh" https://dot.net/v1/dotnet-install.sh
    bash "$deps/dotnet-install.sh" --channel 10.0 --install-dir "$deps/sdk" --no-path
}

# Puts a .NET 10 SDK first on PATH, and links .deps/dotnet-10 to it.
install_sdk() {
    # The number in ICU's package name changes with each release of Debian; this one depends on the right one.
    [[ $(/sbin/ldconfig --print-cache) == *libicuuc.so* ]] || install_packages libicu-dev
    install_packages ca-certificates openssl

    if is_sdk dotnet; then
        DOTNET_ROOT=$(dirname "$(realpath "$(command -v dotnet)")")
    else
        is_sdk "$deps/sdk/dotnet" || download_sdk
        DOTNET_ROOT=$(realpath "$deps/sdk")
    fi
    export DOTNET_ROOT PATH=$DOTNET_ROOT:$PATH
    mkdir -p "$deps"
    ln -sfn "$DOTNET_ROOT" "$deps/dotnet-10"
}

# Lays out .deps/dotnet-MAJOR as an installation of that runtime alone, from the packs that self-contained apps use.
install_runtime() {
    local version=$1
    local home=$deps/dotnet-${version%%.*} staging=$deps/staging framework pack folder
    [[ -d $home/host/fxr/$version ]] && return

    step "Installing .NET $version in .deps"
    rm -rf "$staging" "$home"
    sdk restore scripts/lib/runtimes.csproj -p:RuntimeVersion="$version" --packages "$staging/packs" \
        --artifacts-path "$staging/artifacts" --disable-build-servers --verbosity quiet
    for framework in Microsoft.NETCore.App Microsoft.AspNetCore.App; do
        pack=$staging/packs/${framework,,}.runtime.linux-x64/$version
        folder=$staging/home/shared/$framework/$version
        mkdir -p "$folder"
        find "$pack/runtimes" -type f -exec mv --target-directory "$folder" {} +
    done
    mkdir -p "$staging/home/host/fxr/$version"
    mv "$staging/home/shared/Microsoft.NETCore.App/$version/libhostfxr.so" "$staging/home/host/fxr/$version"
    cp "$DOTNET_ROOT/dotnet" "$staging/home"
    chmod -R a+rX "$staging/home"
    mv "$staging/home" "$home"
    rm -rf "$staging"
}

install_runtimes() {
    local version
    install_packages "${mono_packages[@]}"
    install_sdk
    for version in "${older_runtimes[@]}"; do
        install_runtime "$version"
    done
}

install_build_packages() {
    install_packages "${build_packages[@]}"
}

install_dotnet_trace() {
    install_sdk
    export DOTNET_TRACE=$deps/dotnet-trace-$dotnet_trace_version/dotnet-trace
    [[ -x $DOTNET_TRACE ]] && return
    step "Installing dotnet-trace $dotnet_trace_version in .deps"
    sdk tool install dotnet-trace --version "$dotnet_trace_version" --tool-path "$(dirname "$DOTNET_TRACE")" >&2
}

install_unit_test_packages() {
    install_packages "${build_packages[@]}" "${unit_test_packages[@]}"
}
