//go:build js && wasm

package main

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"syscall/js"
	"time"

	"unblend/algo/fault"
	"unblend/algo/separate"
)

// operation answers one JSON request. Samples travel beside it, as the call's inputs and outputs.
type operation func(c *call, request string) (any, error)

type operations map[string]operation

// call is one request in progress.
type call struct {
	inputs     []input
	onProgress js.Value
	lastStage  string
	lastSent   time.Time
}

// reply is what the worker gets back: one of its two fields.
type reply struct {
	Result any          `json:"result,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
}

// progressInterval is the least time between two messages about one stage.
const progressInterval = 50 * time.Millisecond

// serve defines unblendCall(name, request, inputs, onProgress, onReply) for web/lib/worker/engine.ts.
func serve(groups ...operations) {
	table := operations{}
	for _, group := range groups {
		maps.Copy(table, group)
	}
	js.Global().Set("unblendCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		// An operation may wait for storage, and waiting inside a callback would deadlock.
		go func() {
			args[4].Invoke(encode(run(table[args[0].String()], args[1].String(), args[2].String(), args[3])))
		}()
		return nil
	}))
}

func run(op operation, request, inputs string, onProgress js.Value) (result any, err error) {
	defer fault.Recover(&err)
	c := &call{onProgress: onProgress}
	if err := json.Unmarshal([]byte(inputs), &c.inputs); err != nil {
		return nil, err
	}
	for i := range c.inputs {
		c.inputs[i].index = int32(i)
	}
	return op(c, request)
}

func encode(result any, err error) string {
	var text []byte
	if err == nil {
		text, err = json.Marshal(reply{Result: result})
	}
	if err != nil {
		text, _ = json.Marshal(reply{Error: &fault.Error{Code: fault.CodeOf(err), Message: err.Error()}})
	}
	return string(text)
}

// handle makes an operation of a typed function. A field that Request lacks is a bad option.
func handle[Request, Result any](f func(*call, Request) (Result, error)) operation {
	return func(c *call, text string) (any, error) {
		var request Request
		if err := decodeOptions(text, &request); err != nil {
			return nil, err
		}
		return f(c, request)
	}
}

func decodeOptions(text string, options any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(options)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.New(fault.BadOption, "The option '%s' cannot be this %s: it must be %s.",
			wrong.Field, wrong.Value, inWords(wrong.Type.Kind().String()))
	}
	return fault.New(fault.BadOption, "There is an %s. Check its spelling.",
		strings.Replace(err.Error(), "json: unknown field", "unknown option", 1))
}

// inWords names a Go kind as a JavaScript programmer would.
func inWords(kind string) string {
	switch {
	case strings.HasPrefix(kind, "uint"):
		return "a whole number from 0 to 4294967295"
	case strings.HasPrefix(kind, "int"):
		return "a whole number"
	}
	return map[string]string{
		"float64": "a number", "string": "a string", "bool": "true or false", "slice": "an array", "array": "an array",
		"struct": "an object", "map": "an object",
	}[kind]
}

// progress sends p to the caller. Within a stage it drops those that come sooner than progressInterval.
func (c *call) progress(p separate.Progress) {
	now := time.Now()
	if c.onProgress.IsUndefined() || (p.Stage == c.lastStage && p.Fraction < 1 && now.Sub(c.lastSent) < progressInterval) {
		return
	}
	c.lastStage, c.lastSent = p.Stage, now
	c.onProgress.Invoke(p.Stage, p.Fraction)
}

// stage returns a listener to the progress of one stage.
func (c *call) stage(name string) func(fraction float64) {
	return func(fraction float64) { c.progress(separate.Progress{Stage: name, Fraction: fraction}) }
}
