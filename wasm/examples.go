//go:build js && wasm

package main

var exampleOperations = operations{}
