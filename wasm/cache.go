//go:build js && wasm

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strings"
	"syscall/js"
	"time"

	"github.com/hack-pad/go-indexeddb/idb"

	"unblend/algo/fault"
	"unblend/algo/separate"
)

// The database's format. In version 1, the store "fits" maps a key to {text, time}: text is the hash of a
// Fitted's JSON, a space and that JSON, and time is when it was stored, in milliseconds.
const (
	databaseName    = "unblend-cache"
	databaseVersion = 1
	storeName       = "fits"
	ageIndex        = "time"
)

// maxEntries bounds the store. An entry is a few kilobytes, and the oldest go first.
const maxEntries = 500

// storagePatience is how long storage may take before the call goes on without it.
const storagePatience = 2 * time.Second

// cachedFit returns the stored result of a fit, or computes and stores it. Storage that is missing, full or
// damaged only costs the time to compute.
func cachedFit(in input, options separate.Options, compute func() (separate.Fitted, error)) (separate.Fitted, error) {
	options, _, err := options.Resolve(in.Channels)
	if err != nil {
		return separate.Fitted{}, err
	}
	// The input's digest covers the samples and this module, so no result of other code is ever served.
	decisive, err := json.Marshal([]any{in, options})
	if err != nil {
		return separate.Fitted{}, err
	}
	key := js.ValueOf(hash(string(decisive)))
	if fitted, ok := recall(key); ok {
		fitted.Report.Cached = true
		return fitted, nil
	}
	fitted, err := compute()
	if err == nil {
		_ = remember(key, fitted)
	}
	return fitted, err
}

// hash is 128-bit FNV-1a. The samples are hashed by the browser's SHA-256; Go's would add much to the download.
func hash(text string) string {
	h := fnv.New128a()
	_, _ = h.Write([]byte(text))
	return fmt.Sprintf("%x", h.Sum(nil))
}

func recall(key js.Value) (fitted separate.Fitted, ok bool) {
	err := withStore(idb.TransactionReadOnly, func(ctx context.Context, store *idb.ObjectStore) error {
		entry := must(must(store.Get(key)).Await(ctx))
		if entry.Type() != js.TypeObject {
			return nil
		}
		sum, text, _ := strings.Cut(entry.Get("text").String(), " ")
		ok = sum == hash(text)
		return json.Unmarshal([]byte(text), &fitted)
	})
	return fitted, ok && err == nil
}

func remember(key js.Value, fitted separate.Fitted) error {
	return withStore(idb.TransactionReadWrite, func(ctx context.Context, store *idb.ObjectStore) error {
		text := string(must(json.Marshal(fitted)))
		must(store.PutKey(key, js.ValueOf(map[string]any{"text": hash(text) + " " + text, "time": time.Now().UnixMilli()})))
		oldestFirst := must(must(must(store.Index(ageIndex)).GetAllKeys()).Await(ctx))
		for _, old := range oldestFirst[:max(0, len(oldestFirst)-maxEntries)] {
			must(store.Delete(old))
		}
		return nil
	})
}

func clearCache() error {
	if !js.Global().Get("indexedDB").Truthy() {
		return nil
	}
	err := withStore(idb.TransactionReadWrite, func(_ context.Context, store *idb.ObjectStore) error {
		_, err := store.Clear()
		return err
	})
	if err != nil {
		return fault.New(fault.IOFailed, "The cache could not be cleared: the browser refused access to its storage.")
	}
	return nil
}

// withStore runs use in one transaction, and waits for a write to be committed.
func withStore(mode idb.TransactionMode, use func(context.Context, *idb.ObjectStore) error) (err error) {
	defer fault.Recover(&err)
	ctx, cancel := context.WithTimeout(context.Background(), storagePatience)
	defer cancel()
	factory := must(idb.WrapFactory(js.Global().Get("indexedDB")))
	db := must(must(factory.Open(ctx, databaseName, databaseVersion, createStore)).Await(ctx))
	// An open connection would block another tab's upgrade.
	defer func() { _ = db.Close() }()
	transaction := must(db.Transaction(mode, storeName))
	if err := use(ctx, must(transaction.ObjectStore(storeName))); err != nil || mode == idb.TransactionReadOnly {
		return err
	}
	return transaction.Await(ctx)
}

// createStore hides its errors, because go-indexeddb would panic outside any call. A missing store fails later.
func createStore(db *idb.Database, _, _ uint) error {
	if store, err := db.CreateObjectStore(storeName, idb.ObjectStoreOptions{}); err == nil {
		_, _ = store.CreateIndex(ageIndex, js.ValueOf(ageIndex), idb.IndexOptions{})
	}
	return nil
}

// must passes an error to withStore, which also has to catch the panics of go-indexeddb itself.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
