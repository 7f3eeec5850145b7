# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables
# The source that the LGPL asks a distributor to offer with the packages: clrscope's, glibc's and elfutils'.

# pack_own_source FILE packs all that building needs.
pack_own_source() {
    pack_tar "$1" --transform "s,^,clrscope-$version/," --exclude __pycache__ --exclude bin --exclude obj \
        CMakeLists.txt CMakePresets.json LICENSE cmake include managed packaging scripts src docs/{alpine,managed-api}.md
}

# Debian offers glibc's as a binary package too, which every mirror of the library has.
# apt keeps its lists of sources in the staging folder, so the system's stay as they are.
make_sources() {
    local name=clrscope-$version-sources state=$staging/apt glibc elfutils
    mkdir -p "$staging/$name" "$state/lists/partial"
    # shellcheck disable=SC2016 # they are apt's variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
        sort -u >"$state/sources.list"
    local apt=(apt-get -qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o Dir::Etc::SourceParts=-
        -o Dir::Etc::SourceList="$state/sources.list" -o APT::Sandbox::User="$(id --user --name)")
    glibc=$(source_of libc6-dev "" | sed 's/ /-source=/')
    elfutils=$(source_of libelf1 "" | tr ' ' =)
    (cd "$staging/$name" && apt-get -qq -o APT::Sandbox::User="$(id --user --name)" download "$glibc" &&
        "${apt[@]}" update && "${apt[@]}" source --download-only "$elfutils") >&2 ||
        fail "apt could not download $glibc and the source of $elfutils" \
            "Debian's mirrors keep only current versions: upgrade, and make all packages again."
    pack_own_source "$staging/$name/clrscope-$version.tar.gz"
    pack_tar "$staging/$name.tar" --directory "$staging" "$name"
    publish "$staging/$name.tar"
}
