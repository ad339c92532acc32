#!/bin/sh
# Usage: ensure-java.sh VERSION
# Install the Java that Spark needs if that takes no prompt, and otherwise print the command that does.
set -eu
wanted=$1

has() { command -v "$1" >/dev/null; }

has_java() {
    version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
    [ "${version:-0}" -ge "$wanted" ]
}

fail() {
    echo "densum needs Java $wanted. $1" >&2
    exit 1
}

has_java && exit 0
[ -z "${JAVA_HOME:-}" ] || fail "JAVA_HOME ($JAVA_HOME) does not hold it; correct it, or run: unset JAVA_HOME"

if has apt-get; then
    install="apt-get update && apt-get install -y openjdk-$wanted-jre-headless"
elif has dnf; then
    install="dnf install -y java-$wanted-openjdk-headless"
elif has brew; then
    fail "Install it with: brew install --cask temurin@$wanted"
else
    fail "Install it from https://adoptium.net"
fi

[ "$(id -u)" = 0 ] && as_root= || as_root="sudo -n"
if $as_root true 2>/dev/null; then
    echo "Installing Java: $install" >&2
    $as_root env DEBIAN_FRONTEND=noninteractive sh -c "$install" </dev/null >&2 && has_java && exit 0
fi
fail "Install it from https://adoptium.net or, if your system has the package, with: sudo sh -c '$install'"
