# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables
# What each package holds of others' work, and the text of its licences. The names are Debian's.

readonly arm64_root=$deps/linux-arm64/libraries

declare -rA carried_from=(
    [libdw.so.1]=libdw1 [libelf.so.1]=libelf1 [libz.so.1]=zlib1g [liblzma.so.5]=liblzma5 [libbz2.so.1.0]=libbz2-1.0
    [libncursesw.so.6]=libncursesw6 [libtinfo.so.6]=libtinfo6
)
readonly in_every_tool=(libcli11-dev libexpected-dev libfmt-dev nlohmann-json3-dev libprotozero-dev)
readonly in_linux_agents=(libstdc++-12-dev zlib1g-dev)
readonly in_musl_agents=(musl-dev)
readonly in_relinked_tool=(libcurl4-openssl-dev libssl-dev)
readonly in_static_tool=(libc6-dev libdw-dev libelf-dev liblzma-dev libbz2-dev libncurses-dev)
readonly in_windows_files=(gcc-mingw-w64-base mingw-w64-common libz-mingw-w64-dev)

heading() {
    printf '\n%s\n%s\n\n' "$1" "${1//?/=}"
}

# source_of PACKAGE ROOT prints the name and version of its source package.
source_of() {
    if [[ -n $2 ]]; then
        zcat "$2/usr/share/doc/$1/changelog.Debian.gz" | sed -n '1s/^\(\S*\) (\(.*\)).*/\1 \2/p'
    else
        dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "$1" | sed -n 1p
    fi
}

# debian_notices PACKAGE... prints each source package's terms once.
debian_notices() {
    local package root source
    local -A printed=()
    for package in "$@"; do
        root=
        if [[ $rid == linux-arm64 && -f $arm64_root/usr/share/doc/$package/changelog.Debian.gz ]]; then root=$arm64_root; fi
        source=$(source_of "$package" "$root")
        [[ ! -v printed[$source] ]] || continue
        printed[$source]=1
        heading "$source"
        cat "$root/usr/share/doc/$package/copyright"
    done
}

explain_lgpl() {
    case $rid in
        linux-x64 | linux-arm64)
            echo "elfutils (libelf and libdw) is used under the GNU LGPL, version 3 or later. You may replace it: it is"
            echo "in lib/clrscope/shared, and without that folder the system's libraries are used."
            ;;
        linux-musl-x64)
            echo "bin/clrscope has glibc linked in, under the GNU LGPL 2.1 or later, and elfutils, under the GNU LGPL 3"
            echo "or later. lib/clrscope/locale is from glibc too. You may change them and link the tool again:"
            echo "share/doc/clrscope/source.tar.gz has the rest of it, and its docs/alpine.md has the commands."
            ;;
        *) return ;;
    esac
    echo "Their source is in clrscope-$version-sources.tar, which is offered with this package. Debian has it too, under"
    echo "the names and versions below: apt-get source NAME=VERSION, or https://snapshot.debian.org/package/NAME/"
}

# notices_for RID|deb [FOLDER_OF_SHARED_LIBRARIES]
notices_for() {
    local rid=$1 packages=("${in_every_tool[@]}") library terms licence
    case $rid in
        deb) packages+=("${in_linux_agents[@]}" "${in_musl_agents[@]}") ;;
        linux-x64) packages+=("${in_linux_agents[@]}" "${in_musl_agents[@]}" "${in_relinked_tool[@]}") ;;
        linux-arm64) packages+=("${in_linux_agents[@]}" "${in_relinked_tool[@]}") ;;
        linux-musl-x64)
            packages+=("${in_linux_agents[@]}" "${in_musl_agents[@]}" "${in_relinked_tool[@]}" "${in_static_tool[@]}")
            ;;
        win-x64) packages+=("${in_windows_files[@]}") ;;
    esac
    if [[ -d ${2:-} ]]; then
        for library in "$2"/*; do packages+=("${carried_from[${library##*/}]}"); done
    fi
    terms=$(debian_notices "${packages[@]}")

    cat LICENSE
    heading "Other works in this package"
    echo "Each is as Debian built it, and its terms below cover all of its source package, of which only a library is here."
    explain_lgpl
    echo "$terms"
    if [[ $rid != linux-arm64 && $rid != win-x64 ]]; then
        heading "LLVM's libc++, libc++abi and libunwind, in the agents for musl"
        cat "$deps/linux-musl-x64/zig/lib/zig/libcxx/LICENSE.TXT"
    fi
    # Debian's files only point to these, and other systems do not have them.
    [[ $rid != deb ]] || return 0
    grep -oP '(?<=/usr/share/common-licenses/)[\w.-]*\w' <<<"$terms" | xargs -I {} realpath /usr/share/common-licenses/{} |
        sort -u | while read -r licence; do
        heading "$licence"
        cat "$licence"
    done
}
