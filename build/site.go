package main

import (
	"os"

	"github.com/evanw/esbuild/pkg/api"
)

// bundleSite writes the page, with the library's workers and module as files beside it.
func bundleSite() error {
	if err := os.RemoveAll(siteDir); err != nil {
		return err
	}
	if err := os.CopyFS(siteDir+"/assets", os.DirFS(assetsDir)); err != nil {
		return err
	}
	_, err := bundle(api.BuildOptions{
		EntryPoints: []string{"web/app/main.tsx", "web/app/index.html"},
		Loader:      map[string]api.Loader{".html": api.LoaderCopy},
		Outdir:      siteDir, Splitting: true, Write: true,
	})
	return err
}
