version: "2"
linters:
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [colour, centre, neighbour]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
