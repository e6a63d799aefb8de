# Sourced by the release scripts, which run at the top of the checkout.
set -eu

name=mcp-server-webdriver
version=$(sed -n 's/^const version *= "\(.*\)".*$/\1/p' "cmd/$name/version.go")
: "${version:?cmd/$name/version.go declares no version}"

dist=$PWD/dist
mkdir -p "$dist"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
