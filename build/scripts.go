package main

import (
	"github.com/evanw/esbuild/pkg/api"
)

// bundleScripts turns each TypeScript file directly in web/bench into one that Node 20 can run.
// They import the built package by its name, as a user's program does.
func bundleScripts() error {
	_, err := bundle(api.BuildOptions{
		EntryPoints: []string{"web/bench/*.ts"},
		Outdir:      ".cache/scripts", Platform: api.PlatformNode, Packages: api.PackagesExternal,
		Sourcemap: api.SourceMapInline, Write: true,
	})
	return err
}
