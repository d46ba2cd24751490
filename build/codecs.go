package main

import (
	"encoding/base64"
	"errors"
	"os"
	"regexp"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	jpegXRScript   = "node_modules/jpegxr/wasm/jpegxr.js"
	openJPEGBinary = "node_modules/@cornerstonejs/codec-openjpeg/dist/openjpegwasm_decode.wasm"
)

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
	openJPEG, err := os.ReadFile(openJPEGBinary)
	if err != nil {
		return err
	}
	for name, text := range map[string]string{"jpegxr": string(jpegXR[2]), "openjpeg": base64.StdEncoding.EncodeToString(openJPEG)} {
		if err := writeString("codec-"+name, text); err != nil {
			return err
		}
	}
	return nil
}

// withoutCodecBinaries leaves only the JavaScript of the codecs in a worker. It also hides Node from them, where they
// would look for files on the disk.
var withoutCodecBinaries = api.Plugin{Name: "without-codec-binaries", Setup: func(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: `(jpegxr|openjpegwasm_decode)\.js$`}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		script, err := os.ReadFile(args.Path)
		return api.OnLoadResult{Contents: new("let process, require;" + inlinedBinary.ReplaceAllString(string(script), "$1"))}, err
	})
}}
