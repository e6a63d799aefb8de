version: "2"
run:
  build-tags: [integration]
linters:
  default: none
  enable: [govet, staticcheck, errcheck, unused, ineffassign]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
