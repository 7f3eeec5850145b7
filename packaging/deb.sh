# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables
# The .deb: the ordinary tool, on the system's libraries.

readonly deb_maintainer="${DEBFULLNAME:-The clrscope authors} <${DEBEMAIL:-clrscope@example.org}>"

# deb_dependencies PREFIX. The agents for musl are left out: their C library is in the container that they are loaded in.
deb_dependencies() {
    mkdir -p "$staging/source/debian"
    touch "$staging/source/debian/control"
    (cd "$staging/source" && dpkg-shlibdeps -O --warnings=0 "$1/bin/clrscope" "$1"/lib/clrscope/linux-x64/*.so) |
        sed 's/^shlibs:Depends=//'
}

deb_changelog() {
    cat <<END
clrscope ($version) unstable; urgency=medium

  * Version $version.

 -- $deb_maintainer  $(date --utc --rfc-email --date "@$SOURCE_DATE_EPOCH")
END
}

# deb_control PREFIX
deb_control() {
    local depends
    depends=$(deb_dependencies "$1")
    cat <<END
Package: clrscope
Version: $version
Architecture: amd64
Maintainer: $deb_maintainer
Installed-Size: $(du --summarize --apparent-size --block-size 1K "$1" | cut -f 1)
Depends: $depends
Recommends: ca-certificates
Suggests: bash-completion, cmake, g++
Section: devel
Priority: optional
Description: profiler for .NET and Mono programs
 clrscope attaches to a running .NET program, or launches one, and shows
 where its time and memory go. It samples stacks, traces calls, and shows
 the values in a method's calls.
 .
 The package has agents for programs on glibc and on musl, and the C++
 library for writing other profilers.
END
}

make_deb() {
    local root=$staging/deb file=$staging/clrscope_${version}_amd64.deb
    local prefix=$root/usr
    copy_into "$prefix/bin" build/bin/clrscope
    add_agents "$prefix" linux-x64
    add_manuals "$prefix" linux-x64
    add_library "$prefix"
    chmod a-x "$prefix"/lib/clrscope/*/*.so
    mv "$prefix"/share/zsh/{site-functions,vendor-completions}
    notices_for deb >"$prefix/share/doc/clrscope/copyright"
    deb_changelog >"$prefix/share/doc/clrscope/changelog"
    gzip --best --no-name "$prefix/share/doc/clrscope/changelog" "$prefix/share/man/man1/clrscope.1"
    install -D --mode 644 packaging/lintian-overrides "$prefix/share/lintian/overrides/clrscope"

    mkdir -p "$root/DEBIAN"
    deb_control "$prefix" >"$root/DEBIAN/control"
    (cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
    settle "$root"
    dpkg-deb --root-owner-group -Zxz -z1 --build "$root" "$file" >/dev/null
    publish "$file"
}
