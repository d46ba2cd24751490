//go:build js && wasm

// The WebAssembly module: it serves the operations of Unblend to the worker that loads it.
package main

import "runtime/debug"

func main() {
	// The heap is small and short-lived, and a collection stops the only thread.
	debug.SetGCPercent(400)
	serve(separationOperations, correctionOperations, outlierOperations, dependenceOperations, exampleOperations, labOperations)
	select {}
}
