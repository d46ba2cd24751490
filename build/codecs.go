package main

import (
	"encoding/base64"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// codecFiles hold the WebAssembly of each codec: as a file of its own, or in base 64 inside a script.
var codecFiles = map[string]string{
	"jpegxr":   "node_modules/jpegxr/wasm/jpegxr.js",
	"libjpeg":  "node_modules/@cornerstonejs/codec-libjpeg-turbo-8bit/dist/libjpegturbowasm_decode.wasm",
	"openjpeg": "node_modules/@cornerstonejs/codec-openjpeg/dist/openjpegwasm_decode.wasm",
	"zstd":     "node_modules/zstddec/dist/zstddec-stream.modern.js",
}

// inlinedBinary matches WebAssembly in base 64.
var inlinedBinary = regexp.MustCompile(`AGFzbQ[A-Za-z0-9+/=]+`)

// writeCodecs writes the WebAssembly of each codec as a module of its own, which is imported on first need.
func writeCodecs() error {
	for name, path := range codecFiles {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if strings.HasSuffix(path, ".wasm") {
			content = base64.StdEncoding.AppendEncode(nil, content)
		}
		binary := inlinedBinary.Find(content)
		if binary == nil {
			return errors.New(path + " holds no WebAssembly")
		}
		bundledPackages[packageFolder.FindString(path)] = true
		if err := writeString("codec-"+name, string(binary)); err != nil {
			return err
		}
	}
	return nil
}

// withoutCodecBinaries leaves only the JavaScript of the codecs in a worker. It also hides Node from them, where they
// would look for files on the disk.
var withoutCodecBinaries = api.Plugin{Name: "without-codec-binaries", Setup: func(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: `(jpegxr|wasm_decode)\.js$`}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		script, err := os.ReadFile(args.Path)
		return api.OnLoadResult{Contents: new("let process, require;" + inlinedBinary.ReplaceAllString(string(script), ""))}, err
	})
}}
