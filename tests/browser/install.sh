# shellcheck shell=bash
# Sourced after scripts/lib/setup.sh: installs Node and the packages that test and check the page.

readonly node_tools=tests/browser/node_modules/.bin

install_node_tools() {
    local lock=tests/browser/package-lock.json installed=$node_tools/../installed-lock.json
    # Debian's npm conflicts with a Node from elsewhere, which brings its own.
    has npm || install_packages nodejs npm ca-certificates
    cmp --silent "$lock" "$installed" && return

    step "Installing the packages of tests/browser"
    npm ci --prefix tests/browser --ignore-scripts --no-audit --no-fund --loglevel error
    cp "$lock" "$installed"
}
