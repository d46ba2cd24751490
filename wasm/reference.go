//go:build js && wasm

package main

var referenceOperations = operations{}
