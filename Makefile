.PHONY: build test integration lint generate docs demo bench soak

build:
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/mcp-server-webdriver

docs: build
	bin/mcp-server-webdriver manual tools > docs/tools.md

include packaging/packaging.mk
