package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesPath = libraryDir + "/THIRD-PARTY-NOTICES.txt"

// bundledPackages holds the folder of every npm package that has gone into a bundle so far.
var bundledPackages = map[string]bool{}

var packageFolder = regexp.MustCompile(`^.*node_modules/(@[^/]+/)?[^/]+`)

// notePackages records the npm packages among the inputs that esbuild's metafile lists.
func notePackages(metafile string) error {
	var meta struct{ Inputs map[string]json.RawMessage }
	err := json.Unmarshal([]byte(metafile), &meta)
	for path := range meta.Inputs {
		if folder := packageFolder.FindString(path); folder != "" && !strings.HasPrefix(path, "(disabled)") {
			bundledPackages[folder] = true
		}
	}
	return err
}

// writeNotices collects the licences of Go, of the Go modules in the WebAssembly module, and of the bundled packages.
func writeNotices() error {
	root, err := toolchainRoot()
	if err != nil {
		return err
	}
	folders := map[string]string{"Go": root}
	modules, err := output(moduleEnvironment, "go", "list", "-deps", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./wasm")
	if err != nil {
		return err
	}
	for line := range strings.Lines(modules) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[name] = folder
	}
	for folder := range bundledPackages {
		folders[strings.TrimPrefix(folder, "node_modules/")] = folder
	}
	notices := []byte("Unblend includes the following software.\n" +
		"Its JPEG decoder, libjpeg-turbo, is based in part on the work of the Independent JPEG Group.\n")
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		licence, err := licenceIn(folders[name])
		if err != nil {
			return err
		}
		notices = fmt.Appendf(notices, "\n%s\n%s\n\n%s\n", name, strings.Repeat("=", len(name)), strings.TrimSpace(licence))
	}
	if err := writeFile(noticesPath, notices); err != nil {
		return err
	}
	return writeFile(filepath.Join(siteDir, filepath.Base(noticesPath)), notices)
}

// licenceIn returns a package's licence file or, if it ships none, the licence that its package.json names.
func licenceIn(folder string) (string, error) {
	if paths, _ := filepath.Glob(filepath.Join(folder, "[Ll][Ii][Cc][Ee][Nn]*")); len(paths) > 0 {
		text, err := os.ReadFile(paths[0])
		return string(text), err
	}
	text, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err != nil {
		return "", fmt.Errorf("no licence: %w", err)
	}
	var manifest struct{ License string }
	err = json.Unmarshal(text, &manifest)
	return "Licensed under " + manifest.License + ".", err
}
