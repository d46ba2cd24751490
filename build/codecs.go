package main

import (
	"encoding/base64"
	"errors"
	"os"
	"regexp"

	"github.com/evanw/esbuild/pkg/api"
)

const jpegXRScript = "node_modules/jpegxr/wasm/jpegxr.js"

// codecBinaries are the codecs whose WebAssembly is a file of its own, by name.
var codecBinaries = map[string]string{
	"libjpeg":  "node_modules/@cornerstonejs/codec-libjpeg-turbo-8bit/dist/libjpegturbowasm_decode.wasm",
	"openjpeg": "node_modules/@cornerstonejs/codec-openjpeg/dist/openjpegwasm_decode.wasm",
}

// inlinedBinary matches the WebAssembly that Emscripten puts inside a script.
var inlinedBinary = regexp.MustCompile(`(data:application/octet-stream;base64,)(AGFzbQ[A-Za-z0-9+/=]+)`)

// writeCodecs writes the WebAssembly of each picture codec as a module of its own, which is imported on first need.
func writeCodecs() error {
	script, err := os.ReadFile(jpegXRScript)
	if err != nil {
		return err
	}
	jpegXR := inlinedBinary.FindSubmatch(script)
	if jpegXR == nil {
		return errors.New(jpegXRScript + " holds no WebAssembly")
	}
	for name, path := range codecBinaries {
		binary, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := writeString("codec-"+name, base64.StdEncoding.EncodeToString(binary)); err != nil {
			return err
		}
	}
	return writeString("codec-jpegxr", string(jpegXR[2]))
}

// withoutCodecBinaries leaves only the JavaScript of the codecs in a worker. It also hides Node from them, where they
// would look for files on the disk.
var withoutCodecBinaries = api.Plugin{Name: "without-codec-binaries", Setup: func(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: `(jpegxr|wasm_decode)\.js$`}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		script, err := os.ReadFile(args.Path)
		return api.OnLoadResult{Contents: new("let process, require;" + inlinedBinary.ReplaceAllString(string(script), "$1"))}, err
	})
}}
