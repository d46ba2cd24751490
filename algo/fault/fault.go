// Package fault defines the coded errors that every package of Unblend returns.
//
// A code is stable and meant for programs. A message names the cause and the way out.
package fault

import (
	"errors"
	"fmt"
	"slices"
)

// Code says what kind of failure an Error is.
//
//ts:name ErrorCode
type Code string

// The codes. The JavaScript library uses the same ones, so those about files and workers are here too.
const (
	BadInput          Code = "bad-input"
	BadOption         Code = "bad-option"
	BadModel          Code = "bad-model"
	ModelMismatch     Code = "model-mismatch"
	TooLarge          Code = "too-large"
	TooFewSamples     Code = "too-few-samples"
	RankDeficient     Code = "rank-deficient"
	NoHalfSpace       Code = "no-half-space"
	NoSolution        Code = "no-solution"
	UnsupportedFormat Code = "unsupported-format"
	DamagedFile       Code = "damaged-file"
	AmbiguousFile     Code = "ambiguous-file"
	IOFailed          Code = "io-failed"
	Cancelled         Code = "cancelled"
	WorkerFailed      Code = "worker-failed"
	Internal          Code = "internal"
)

// Error is a failure with a stable code.
//
//ts:name Failure
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// New returns an Error whose message is formatted as by fmt.Sprintf.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of err: Internal if it has none, and "" if err is nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Internal
}

// Recover turns a panic into an Internal error in *err, when it is deferred.
// gonum reports some numerical failures by panicking, and none may reach a user.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = New(Internal, "Unblend failed unexpectedly (%v). Please report this with the input that caused it.", cause)
	}
}

// OneOf refuses a value that is neither empty nor allowed. what names the option, to open a sentence.
func OneOf[T ~string](what string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return New(BadOption, "%s cannot be %q. Use one of %q.", what, value, allowed)
}
