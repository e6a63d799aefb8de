#!/bin/sh
# Builds the Debian package in a copy of the checkout, since dpkg-buildpackage
# writes both into its directory and into the one above.
. packaging/common.sh

if [ "$(dpkg-parsechangelog --show-field Version)" != "$version" ]; then
	echo "debian/changelog does not begin with version $version; add an entry for it" >&2
	exit 1
fi

mkdir "$work/$name"
tar -c --exclude=./.git --exclude=./bin --exclude=./dist --exclude=node_modules . | tar -x -C "$work/$name"
(cd "$work/$name" && dpkg-buildpackage --build=binary --no-sign)
cp "$work"/*.deb "$dist"
