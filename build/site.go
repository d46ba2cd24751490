package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const appDir = "web/app"

// strictPolicy forbids everything that a page's own directives do not allow.
const strictPolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; "

const sitePolicy = strictPolicy + "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; " +
	"style-src 'self'; img-src 'self' blob:; manifest-src 'self'"

// files maps a path within the site to its content.
type files map[string][]byte

// bundleSite writes the page twice: as a folder to serve, and as a single file.
//
// In the folder, every name but index.html, the manifest and the service worker holds a hash of its content,
// so a page never loads a part of another release.
func bundleSite() error {
	site, libraryFolder, err := libraryFiles()
	if err != nil {
		return err
	}
	if err := site.addPage(libraryFolder); err != nil {
		return err
	}
	if err := cmp.Or(site.addManifest(), site.addServiceWorker(), os.RemoveAll(siteDir)); err != nil {
		return err
	}
	for name, content := range site {
		if err := writeFile(filepath.Join(siteDir, name), content); err != nil {
			return err
		}
	}
	return writeSingleFile()
}

// libraryFiles returns the library's workers and module, in a folder named by their hash.
func libraryFiles() (site files, folder string, err error) {
	assets := files{}
	err = fs.WalkDir(os.DirFS(assetsDir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) == ".map" {
			return err
		}
		assets[name], err = os.ReadFile(filepath.Join(assetsDir, name))
		return err
	})
	if err := cmp.Or(err, compressModule(assets)); err != nil {
		return nil, "", err
	}
	site, folder = files{}, "lib-"+assets.hash()+"/"
	for name, content := range assets {
		site[folder+name] = content
	}
	return site, folder, nil
}

// compressModule replaces the module among the assets by the two files that web/app/offline/module.ts loads.
func compressModule(assets files) error {
	compressed, err := output(nil, "node", "build/compress.mjs", modulePath)
	if err != nil {
		return err
	}
	worker, err := bundle(api.BuildOptions{EntryPoints: []string{appDir + "/offline/decompress-worker.ts"}, Format: api.FormatIIFE})
	if err != nil {
		return err
	}
	name := filepath.Base(modulePath)
	delete(assets, name)
	assets[name+".zst"], assets["decompress.js"] = []byte(compressed), worker.OutputFiles[0].Contents
	return nil
}

func (site files) addPage(libraryFolder string) error {
	result, err := bundle(api.BuildOptions{
		EntryPoints: []string{appDir + "/main.tsx", appDir + "/icon.svg"},
		EntryNames:  "[name]-[hash]", Outdir: siteDir, Splitting: true,
		Loader:  map[string]api.Loader{".webp": api.LoaderFile, ".svg": api.LoaderCopy},
		Define:  map[string]string{"LIBRARY_FOLDER": literal(libraryFolder)},
		Plugins: []api.Plugin{withoutEmbeddedCopies},
	})
	if err != nil {
		return err
	}
	for _, file := range result.OutputFiles {
		// The entry's stylesheet holds those of the parts that load later, too.
		if name := filepath.Base(file.Path); filepath.Ext(name) != ".css" || strings.HasPrefix(name, "main-") {
			site[name] = file.Contents
		}
	}
	site["index.html"], err = fillPage(sitePolicy, site.find("icon-*.svg"), fmt.Sprintf(
		`<link rel="manifest" href="manifest.webmanifest"><link rel="stylesheet" href="%s"><script type="module" src="%s"></script>`,
		site.find("main-*.css"), site.find("main-*.js")))
	return err
}

func (site files) addManifest() (err error) {
	site["manifest.webmanifest"], err = json.Marshal(map[string]any{
		"name": "Unblend", "description": "Separate mixed images, spectra and signals into their sources.",
		"start_url": ".", "display": "standalone", "background_color": "#f7f6f3", "theme_color": "#f7f6f3",
		"icons": []map[string]string{{"src": site.find("icon-*.svg"), "sizes": "any", "type": "image/svg+xml"}},
	})
	return err
}

// addServiceWorker comes last, because the worker lists every other file.
func (site files) addServiceWorker() error {
	parts := maps.Clone(site)
	delete(parts, "index.html")
	release := map[string]any{"id": site.hash(), "page": string(site["index.html"]), "files": parts.names()}
	result, err := bundle(api.BuildOptions{
		EntryPoints: []string{appDir + "/offline/service-worker.ts"},
		Format:      api.FormatIIFE, Define: map[string]string{"RELEASE": literal(release)},
	})
	if err == nil {
		site["service-worker.js"] = result.OutputFiles[0].Contents
	}
	return err
}

func fillPage(policy, icon, head string) ([]byte, error) {
	template, err := os.ReadFile(appDir + "/index.html")
	return []byte(strings.NewReplacer("$POLICY", policy, "$ICON", icon, "<!-- $HEAD -->", head).Replace(string(template))), err
}

func (site files) names() []string { return slices.Sorted(maps.Keys(site)) }

// find returns the name that matches a pattern.
func (site files) find(pattern string) string {
	for _, name := range site.names() {
		if matches, _ := filepath.Match(pattern, name); matches {
			return name
		}
	}
	return ""
}

func (site files) hash() string {
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(literal(site))))
}

// literal returns strings, bytes, and lists and maps of them as JavaScript source. Marshalling those cannot fail.
func literal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
