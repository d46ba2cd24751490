//go:build js && wasm

package main

var dependenceOperations = operations{}
