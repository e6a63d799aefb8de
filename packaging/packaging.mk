# Release targets. They write to dist/, and leave the rest of the checkout alone.

.PHONY: deb dist copyright

deb: ## Build the Debian package
	packaging/deb.sh

dist: ## Build the static binaries and the Claude Desktop bundle
	packaging/dist.sh

copyright: ## Rewrite debian/copyright after a change of dependencies
	npm ci
	go run ./packaging/copyright --debian -o debian/copyright
