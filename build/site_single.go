package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

const singleFilePath = "dist/unblend.html"

// writeSingleFile writes the page with everything inside it. The library uses its embedded workers and module.
func writeSingleFile() error {
	result, err := bundle(api.BuildOptions{
		EntryPoints: []string{appDir + "/main.tsx"}, Outdir: siteDir,
		Loader: map[string]api.Loader{".webp": api.LoaderDataURL},
		Define: map[string]string{"LIBRARY_FOLDER": "undefined"},
	})
	if err != nil {
		return err
	}
	parts := files{}
	for _, file := range result.OutputFiles {
		parts[filepath.Ext(file.Path)] = file.Contents
	}
	icon, err := os.ReadFile(appDir + "/icon.svg")
	if err != nil {
		return err
	}
	page, err := fillPage(
		fmt.Sprintf(strictPolicy+"script-src %s 'wasm-unsafe-eval'; worker-src blob:; connect-src data:; style-src %s; img-src data: blob:",
			hashSource(parts[".js"]), hashSource(parts[".css"])),
		"data:image/svg+xml;base64,"+base64.StdEncoding.EncodeToString(icon),
		fmt.Sprintf(`<style>%s</style><script type="module">%s</script>`, parts[".css"], parts[".js"]),
	)
	if err != nil {
		return err
	}
	return writeFile(singleFilePath, page)
}

// hashSource allows exactly this inline script or style.
func hashSource(content []byte) string {
	sum := sha256.Sum256(content)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
