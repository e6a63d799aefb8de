#!/bin/sh
# Bundles each NAME.entry.ts into dist/NAME.js beside it, which Go embeds.
# A bundle defines one variable, `exported`, that holds the entry's exports.
set -eu
for entry in $(find webdriver devtools internal -name '*.entry.ts' 2>/dev/null); do
	node_modules/.bin/esbuild "$entry" --bundle --minify --format=iife --global-name=exported \
		--target=firefox140 --log-level=warning \
		--outfile="$(dirname "$entry")/dist/$(basename "$entry" .entry.ts).js"
done
# axe-core is shipped as it is published, beside its licence.
cp node_modules/axe-core/axe.min.js devtools/page/dist/axe.min.js
cat node_modules/axe-core/LICENSE node_modules/axe-core/LICENSE-3RD-PARTY.txt >devtools/page/dist/axe.LICENSE.txt
