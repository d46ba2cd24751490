package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

// bundle runs esbuild with the settings that every bundle shares. esbuild prints its own errors.
func bundle(options api.BuildOptions) (api.BuildResult, error) {
	options.Bundle, options.Metafile = true, true
	options.Target = api.ES2022
	options.Plugins = append(options.Plugins, withoutCodecBinaries)
	options.LogLevel = api.LogLevelWarning
	options.Format = cmp.Or(options.Format, api.FormatESModule)
	options.MinifyIdentifiers, options.MinifySyntax = true, true
	// The package's own modules keep their @__PURE__ comments, by which a user's bundler drops what is not used.
	options.MinifyWhitespace = options.Outdir != libraryDir && options.Platform != api.PlatformNode
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return result, errors.New("bundling failed")
	}
	return result, notePackages(result.Metafile)
}

// withoutEmbeddedCopies leaves the embedded workers and module out of what is served beside their own files.
// esbuild would write them even where the code that imports them is never used.
var withoutEmbeddedCopies = api.Plugin{Name: "without-embedded-copies", Setup: func(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: `generated.embedded-`}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: new("export default ''")}, nil
	})
}}

// bundleWorkers writes each worker twice: as files to serve, and as one script embedded in the library.
func bundleWorkers() error {
	for _, name := range []string{"compute", "files"} {
		entry := []string{"web/lib/worker/" + name + ".ts"}
		_, err := bundle(api.BuildOptions{
			EntryPoints: entry, Outdir: assetsDir, Splitting: true, Sourcemap: api.SourceMapLinked, Write: true,
			Plugins: []api.Plugin{withoutEmbeddedCopies},
		})
		if err != nil {
			return err
		}
		script, err := bundle(api.BuildOptions{EntryPoints: entry, Format: api.FormatIIFE})
		if err != nil {
			return err
		}
		if err := embed(name, string(script.OutputFiles[0].Contents)); err != nil {
			return err
		}
	}
	return nil
}

// bundleLibrary writes the package's modules, once for browsers and once for Node.
func bundleLibrary() error {
	for folder, platform := range map[string]api.Platform{libraryDir: api.PlatformBrowser, libraryDir + "/node": api.PlatformNode} {
		_, err := bundle(api.BuildOptions{
			EntryPoints: []string{"web/lib/index.ts", "web/lib/lab.ts"},
			Outdir:      folder, Platform: platform, MainFields: []string{"module", "main"},
			Splitting: true, Sourcemap: api.SourceMapLinked, Write: true,
		})
		if err != nil {
			return err
		}
		// The map of an embedded copy would only repeat it.
		maps, _ := filepath.Glob(folder + "/embedded-*.map")
		codecMaps, _ := filepath.Glob(folder + "/codec-*.map")
		for _, path := range append(maps, codecMaps...) {
			if err := writeFile(path, []byte(`{"version":3,"sources":[],"mappings":""}`)); err != nil {
				return err
			}
		}
	}
	return nil
}

func declareTypes() error {
	if err := os.RemoveAll(libraryDir + "/types"); err != nil {
		return err
	}
	_, err := output(nil, "node", "node_modules/typescript/bin/tsc", "-p", "web/lib/tsconfig.types.json")
	return err
}
