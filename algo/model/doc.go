// Package model holds a fitted separation, checks it, and applies it to data. Package separate fits one.
//
// A model says that, sample by sample,
//
//	curves(channels) = offset + mixing · sources
//
// where mixing is channels × sources. Applying it solves that equation for the sources by weighted least squares,
// under the constraint that Amounts names. A sample that is NaN or infinite in any channel in use is missing, and
// its sources are NaN. Every error is a *fault.Error.
package model
