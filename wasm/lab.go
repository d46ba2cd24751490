//go:build js && wasm

package main

var labOperations = operations{}
