//go:build js && wasm

// The WebAssembly module: it serves the operations of Unblend to the worker that loads it.
package main

import "runtime/debug"

// gcPercent lets the heap grow fivefold between collections. It is small and short-lived, and each stops the only thread.
const gcPercent = 400

func main() {
	debug.SetGCPercent(gcPercent)
	serve(separationOperations, correctionOperations, outlierOperations, dependenceOperations, exampleOperations, labOperations)
	select {}
}
