//go:build js && wasm

package main

import (
	"context"
	"errors"
	"slices"
	"syscall/js"
	"time"

	"github.com/hack-pad/go-indexeddb/idb"

	"unblend/algo/fault"
)

// The database's format. In version 1, the store "fits" maps a key to {text, time}: text is the hash of a
// Fitted's JSON, a space and that JSON, and time is when it was stored, in milliseconds.
const (
	databaseName    = "unblend-cache"
	databaseVersion = 1
	storeName       = "fits"
	ageIndex        = "time"
)

// noDeadline is the context of every request. Cancelling a context would not stop its request, but only remove the
// listeners: a slow first open would then go on to make a database with no store.
var noDeadline = context.Background()

var errSlowStorage = errors.New("storage did not answer in time")

// withTimeout waits at most limit for a task on the database, and returns a panic in it as an error.
// A task that takes longer is left to finish by itself.
func withTimeout[T any](limit time.Duration, task func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	finished := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() { finished <- o }()
		defer fault.Recover(&o.err)
		o.value, o.err = task()
	}()
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case o := <-finished:
		return o.value, o.err
	case <-timer.C:
		var none T
		return none, errSlowStorage
	}
}

// must passes an error to withTimeout, which has to catch the panics of go-indexeddb in any case.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func indexedDB() *idb.Factory { return must(idb.WrapFactory(js.Global().Get("indexedDB"))) }

// openDatabase returns a connection, which must be closed soon so that it holds up no other tab.
// A database that has no store, as release 0.1.0 could leave it, is made again.
func openDatabase() *idb.Database {
	open := func() *idb.Database {
		return must(must(indexedDB().Open(noDeadline, databaseName, databaseVersion, createStore)).Await(noDeadline))
	}
	db := open()
	if slices.Contains(must(db.ObjectStoreNames()), storeName) {
		return db
	}
	if err := errors.Join(db.Close(), deleteDatabase()); err != nil {
		panic(err)
	}
	return open()
}

// createStore hides its errors, because go-indexeddb would panic outside any call. A missing store fails later.
func createStore(db *idb.Database, _, _ uint) error {
	if store, err := db.CreateObjectStore(storeName, idb.ObjectStoreOptions{}); err == nil {
		_, _ = store.CreateIndex(ageIndex, js.ValueOf(ageIndex), idb.IndexOptions{})
	}
	return nil
}

func deleteDatabase() error { return must(indexedDB().DeleteDatabase(databaseName)).Await(noDeadline) }
