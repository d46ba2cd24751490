package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// moduleEnvironment selects the toolchain that has SIMD for WebAssembly. Go fetches it as a module.
// The Makefile's WASM names the same one. The experiments that are turned off would only add to the download.
var moduleEnvironment = []string{"GOTOOLCHAIN=go1.27.3", "GOEXPERIMENT=simd,nojsonv2,nosizespecializedmalloc,nogreenteagc", "GOOS=js", "GOARCH=wasm"}

// noStackSlices stops the compiler from adding, at every make and append, a second path that keeps a tiny slice on the stack.
const noStackSlices = "-d=variablemakethreshold=0"

// notInlined lists packages that have no loop as long as the data, or leave such loops to kernel.
// Compiling them without inlining shortens the download at no measurable cost in time.
var notInlined = []string{
	"context", "encoding/...", "fmt", "internal/poll", "internal/strconv", "internal/sync", "log", "os", "reflect",
	"strconv", "strings", "syscall/...", "time",
	"github.com/...", "gonum.org/v1/gonum/blas/...", "gonum.org/v1/gonum/lapack/...", "gonum.org/v1/gonum/mat",
	"unblend/algo/depend/independence", "unblend/algo/fault", "unblend/algo/lab", "unblend/algo/metric",
	"unblend/algo/nonneg", "unblend/algo/nonneg/endmembers", "unblend/algo/nonneg/stains", "unblend/algo/quality",
	"unblend/algo/baseline", "unblend/algo/kind", "unblend/algo/model",
	"unblend/algo/depend", "unblend/algo/ica", "unblend/algo/internal/linalg", "unblend/algo/nonneg/cone", "unblend/algo/nonneg/edges",
	"unblend/algo/pnl", "unblend/algo/samples", "unblend/algo/survey", "unblend/algo/synth",
	"unblend/algo/purepixel", "unblend/algo/separate", "unblend/wasm",
}

const modulePath = assetsDir + "/unblend.wasm"

const runtimeTypes = `export default class Go {
  importObject: WebAssembly.Imports;
  exit: (status: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}
`

// compileModule writes unblend.wasm, its embedded copy, its hash for the cache's keys, and the toolchain's JavaScript runtime.
func compileModule() error {
	if err := os.RemoveAll(libraryDir); err != nil {
		return err
	}
	arguments := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-gcflags=all=" + noStackSlices, "-o", modulePath}
	for _, pattern := range notInlined {
		arguments = append(arguments, "-gcflags="+pattern+"=-l "+noStackSlices)
	}
	if _, err := output(moduleEnvironment, "go", append(arguments, "./wasm")...); err != nil {
		return err
	}
	root, err := toolchainRoot()
	if err != nil {
		return err
	}
	runtime, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	module, err := os.ReadFile(modulePath)
	if err != nil {
		return err
	}
	module, err = mergeDataSegments(module)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(module)
	return cmp.Or(
		err,
		packer.Close(),
		writeFile(modulePath, module),
		writeString("module-hash", fmt.Sprintf("%x", sha256.Sum256(module))),
		embed("module", base64.StdEncoding.EncodeToString(packed.Bytes())),
		writeFile(generatedDir+"/go-runtime.js", append(runtime, "export default globalThis.Go;\n"...)),
		writeFile(generatedDir+"/go-runtime.d.ts", []byte(runtimeTypes)),
	)
}

func toolchainRoot() (string, error) {
	root, err := output(moduleEnvironment, "go", "env", "GOROOT")
	return strings.TrimSpace(root), err
}

// embed writes a worker or the module as a string in a script. Every bundler can follow an import of that, whereas
// each has its own rules for a worker's or a binary's address.
func embed(name, text string) error {
	return writeString("embedded-"+name, text)
}

// writeString generates a TypeScript module whose default export is text.
func writeString(name, text string) error {
	return writeFile(generatedDir+"/"+name+".ts", fmt.Appendf(nil, "export default %s as string;\n", literal(text)))
}
