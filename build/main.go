// Command build compiles the module, bundles the library, the command line and the site into dist, and can serve the site.
//
// Run it from the repository's root, after npm ci:
//
//	go run ./build [library | site | scripts | serve]
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	library := []func() error{generateTypes, compileModule, writeCodecs, bundleWorkers, bundleLibrary, bundleCommandLine, declareTypes}
	steps, ok := map[string][]func() error{
		"":        append(library, bundleSite, writeNotices),
		"library": library,
		"site":    {bundleSite},
		"scripts": {bundleScripts},
		"serve":   {serveSite},
	}[strings.Join(os.Args[1:], " ")]
	if !ok {
		fmt.Fprintln(os.Stderr, "usage: go run ./build [library | site | scripts | serve]")
		os.Exit(2)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			fmt.Fprintln(os.Stderr, "build:", err)
			os.Exit(1)
		}
	}
}

// The folders that the build writes. None is committed.
const (
	generatedDir = "web/lib/generated"
	libraryDir   = "dist/lib"
	assetsDir    = "dist/lib/assets"
	siteDir      = "dist/site"
)

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// output runs a program with more environment variables, and returns what it prints.
func output(environment []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), environment...)
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, printed)
	}
	return string(printed), nil
}
