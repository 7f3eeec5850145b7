# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables
# Lays out an installation, from the trees that scripts/build has made.

require() {
    local file
    for file in "$@"; do
        [[ -e $file ]] || fail "$file has not been built" "Run scripts/package without --no-build."
    done
}

build_of() {
    if [[ $1 == linux-x64 ]]; then echo build; else echo "build/$1"; fi
}

# copy_into FOLDER FILE...
copy_into() {
    require "${@:2}"
    mkdir -p "$1"
    cp --recursive "${@:2}" "$1"
}

# add_agents PREFIX RID. On x64 Linux either tool may meet a program with the other C library, in a container.
add_agents() {
    local rid rids=("$2")
    if [[ $2 == linux*-x64 ]]; then rids=(linux-x64 linux-musl-x64); fi
    for rid in "${rids[@]}"; do copy_into "$1/lib/clrscope" "$(build_of "$rid")/lib/clrscope/$rid"; done
    copy_into "$1/lib/clrscope" build/lib/clrscope/ClrScope.{dll,xml}
}

# add_shared_libraries FOLDER FILE ROOT copies what FILE needs from under ROOT, and what that needs, but not glibc.
add_shared_libraries() {
    local name
    for name in $(readelf --dynamic "$2" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
        [[ $name != lib[cm].so.6 && $name != ld-linux* && ! -e $1/$name ]] || continue
        [[ -v carried_from[$name] ]] ||
            fail "the tool needs $name, whose licence is not known" "Add it to packaging/notices.sh."
        install -D --mode 644 "$3/$name" "$1/$name"
        add_shared_libraries "$1" "$1/$name" "$3"
    done
}

# add_tool PREFIX RID adds the tool with all that it needs.
add_tool() {
    local shared=$1/lib/clrscope/shared
    case $2 in
        linux-x64)
            install -D build/clrscope-portable "$1/bin/clrscope"
            add_shared_libraries "$shared" "$1/bin/clrscope" /lib/x86_64-linux-gnu
            ;;
        linux-arm64)
            copy_into "$1/bin" build/linux-arm64/bin/clrscope
            add_shared_libraries "$shared" "$1/bin/clrscope" "$arm64_root/usr/lib/aarch64-linux-gnu"
            ;;
        linux-musl-x64)
            copy_into "$1/bin" build/linux-musl-x64/bin/clrscope
            copy_into "$1/lib/clrscope" build/linux-musl-x64/lib/clrscope/locale
            # The LGPL asks that whoever gets this tool can link it again.
            mkdir -p "$1/share/doc/clrscope"
            pack_own_source "$1/share/doc/clrscope/source.tar.gz"
            ;;
        win-x64) copy_into "$1/bin" build/win-x64/bin/clrscope.exe ;;
    esac
}

# add_manuals PREFIX RID
add_manuals() {
    copy_into "$1/share/doc/clrscope" README.md docs
    if [[ $2 == linux-* ]]; then copy_into "$1/share" build/share/{man,bash-completion,zsh,fish}; fi
}

add_library() {
    cmake --install build --component library --prefix "$1" >/dev/null
}

# lay_out PREFIX RID makes what runs anywhere: the tool, its agents and their licences.
lay_out() {
    rm -rf "$1"
    add_tool "$1" "$2"
    add_agents "$1" "$2"
    copy_into "$1/share/doc/clrscope" LICENSE
    notices_for "$2" "$1/lib/clrscope/shared" >"$1/share/doc/clrscope/NOTICES.txt"
}

# So that a package depends on neither the builder's umask nor the time of day.
settle() {
    chmod -R u+w,go-w,a+rX "$1"
    find "$1" -exec touch --no-dereference --date "@$SOURCE_DATE_EPOCH" {} +
}
