//go:build js && wasm

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"strings"
	"syscall/js"
	"time"

	"github.com/hack-pad/go-indexeddb/idb"

	"unblend/algo/fault"
	"unblend/algo/separate"
)

// maxEntries bounds the store. An entry is a few kilobytes, and the oldest go first.
const maxEntries = 500

// maxFitDelay is the longest that a fit waits for storage, to read or to write, before it goes on without.
const maxFitDelay = 2 * time.Second

// maxClearDelay is the longest that clearing waits. There the user has asked for storage, so slow is better than never.
const maxClearDelay = 30 * time.Second

// cachedFit returns the stored result of a fit, or computes and stores it. Storage that is missing, full or
// damaged only costs the time to compute.
func cachedFit(inputs []input, options separate.Options, compute func() (separate.Fitted, error)) (separate.Fitted, error) {
	options, _, err := options.Resolve(inputs[0].data())
	if err != nil {
		return separate.Fitted{}, err
	}
	// An input's digest covers the samples and this module, so no result of other code is ever served.
	identity, err := json.Marshal([]any{inputs, options})
	if err != nil {
		return separate.Fitted{}, err
	}
	key := js.ValueOf(hash(string(identity)))
	fitted, err := withTimeout(maxFitDelay, func() (separate.Fitted, error) { return readEntry(key) })
	if err == nil {
		fitted.Report.Cached = true
		return fitted, nil
	}
	fitted, err = compute()
	if err != nil {
		return fitted, err
	}
	if text, err := json.Marshal(fitted); err == nil {
		_, _ = withTimeout(maxFitDelay, func() (any, error) { return nil, writeEntry(key, string(text)) })
	}
	return fitted, nil
}

// hash is 128-bit FNV-1a. The samples are hashed by the browser's SHA-256; Go's would add much to the download.
func hash(text string) string {
	h := fnv.New128a()
	_, _ = h.Write([]byte(text))
	return fmt.Sprintf("%x", h.Sum(nil))
}

var errNoEntry = errors.New("the cache has no sound entry for this key")

func readEntry(key js.Value) (separate.Fitted, error) {
	db := openDatabase()
	defer db.Close()
	store := must(must(db.Transaction(idb.TransactionReadOnly, storeName)).ObjectStore(storeName))
	entry := must(must(store.Get(key)).Await(noDeadline))
	var fitted separate.Fitted
	if entry.Type() != js.TypeObject {
		return fitted, errNoEntry
	}
	checksum, text, _ := strings.Cut(entry.Get("text").String(), " ")
	if checksum != hash(text) {
		return fitted, errNoEntry
	}
	err := json.Unmarshal([]byte(text), &fitted)
	return fitted, err
}

// writeEntry stores a fit's JSON, and removes the oldest entries if there are now too many.
func writeEntry(key js.Value, text string) error {
	db := openDatabase()
	defer db.Close()
	transaction := must(db.Transaction(idb.TransactionReadWrite, storeName))
	store := must(transaction.ObjectStore(storeName))
	must(store.PutKey(key, js.ValueOf(map[string]any{"text": hash(text) + " " + text, "time": time.Now().UnixMilli()})))
	oldestFirst := must(must(must(store.Index(ageIndex)).GetAllKeys()).Await(noDeadline))
	for _, old := range oldestFirst[:max(0, len(oldestFirst)-maxEntries)] {
		must(store.Delete(old))
	}
	return transaction.Await(noDeadline)
}

// clearCache deletes the whole database, which works whatever state it is in.
func clearCache() error {
	if !js.Global().Get("indexedDB").Truthy() {
		return nil
	}
	_, err := withTimeout(maxClearDelay, func() (any, error) { return nil, deleteDatabase() })
	if err != nil {
		return fault.New(fault.IOFailed,
			"The cache could not be cleared, because the browser's storage did not allow it. Close other tabs of this site and try again.")
	}
	return nil
}
