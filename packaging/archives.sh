# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables
# The tarballs and the zip: one folder, which works wherever it is unpacked.

# pack_tar FILE TAR_ARGUMENT...
pack_tar() {
    tar --create --auto-compress --file "$1" --sort name --owner 0 --group 0 --numeric-owner --mode u+w,go-w,a+rX \
        --mtime "@$SOURCE_DATE_EPOCH" "${@:2}"
}

# pack_zip FILE FOLDER packs what FOLDER holds.
pack_zip() {
    settle "$2"
    (cd "$2" && find . -type f -printf '%P\n' | LC_ALL=C sort | TZ=UTC zip --quiet -X -@ "$1")
}

make_tarball() {
    local name=clrscope-$version-$1
    lay_out "$staging/$name" "$1"
    add_manuals "$staging/$name" "$1"
    if [[ $1 == linux-x64 ]]; then add_library "$staging/$name"; fi
    pack_tar "$staging/$name.tar.gz" --directory "$staging" "$name"
    publish "$staging/$name.tar.gz"
}

make_zip() {
    local name=clrscope-$version-$1
    lay_out "$staging/zip/$name" "$1"
    add_manuals "$staging/zip/$name" "$1"
    pack_zip "$staging/$name.zip" "$staging/zip"
    publish "$staging/$name.zip"
}
