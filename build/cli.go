package main

import "github.com/evanw/esbuild/pkg/api"

// defineRequire lets the argument parser, which is CommonJS, load Node's own modules from within an ES module.
const defineRequire = "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);"

// bundleCommandLine writes the package's program. It imports the library that lies beside it, and holds no copy.
func bundleCommandLine() error {
	_, err := bundle(api.BuildOptions{
		EntryPoints: []string{"web/cli/main.ts"}, Outfile: libraryDir + "/cli.js", Platform: api.PlatformNode,
		Banner: map[string]string{"js": defineRequire}, Plugins: []api.Plugin{libraryBeside},
		Sourcemap: api.SourceMapLinked, Write: true,
	})
	return err
}

var libraryBeside = api.Plugin{Name: "library-beside", Setup: func(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: `/lib/index\.ts$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: "./node/index.js", External: true}, nil
	})
}}
