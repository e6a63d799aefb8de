#!/bin/sh
# Builds an archive for each platform, and one MCPB bundle for all of them.
. packaging/common.sh

mcpb() { npx --yes @anthropic-ai/mcpb@2.1.2 "$@"; }

bundle=$work/bundle
mkdir -p "$bundle/server"
[ -d node_modules ] || npm ci
go run ./packaging/copyright -o "$bundle/COPYRIGHT"

for os in linux darwin windows; do
	for arch in amd64 arm64; do
		release=${name}_${version}_${os}_$arch
		mkdir "$work/$release"
		cp "$bundle/COPYRIGHT" "$work/$release"
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags '-s -w' -o "$work/$release/" "./cmd/$name"
		if [ $os = windows ]; then
			(cd "$work" && zip -qr "$release.zip" "$release" && mv "$release.zip" "$dist")
		else
			tar -czf "$dist/$release.tar.gz" -C "$work" "$release"
			cp "$work/$release/$name" "$bundle/server/$os-$arch"
		fi
		echo "built $release"
	done
done

# A manifest cannot choose by processor. Windows on Arm runs amd64 programs.
cp "$work/${name}_${version}_windows_amd64/$name.exe" packaging/mcpb/start.sh "$bundle/server"
sed "s/@VERSION@/$version/" packaging/mcpb/manifest.json >"$bundle/manifest.json"
mcpb validate "$bundle/manifest.json"
mcpb pack "$bundle" "$dist/${name}_$version.mcpb"
