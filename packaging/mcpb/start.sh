#!/bin/sh
# Starts the bundled server that suits this machine.
case $(uname -s) in Darwin) os=darwin ;; *) os=linux ;; esac
case $(uname -m) in arm64 | aarch64) arch=arm64 ;; *) arch=amd64 ;; esac
server=$(dirname "$0")/$os-$arch

# Unpacking a bundle may drop file modes.
[ -x "$server" ] || chmod +x "$server"
exec "$server" "$@"
