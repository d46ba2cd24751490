// Package model holds a fitted separation, checks it, and applies it to data. Package separate fits one.
//
// A model says that, sample by sample,
//
//	curves(corrected channels) = offset + mixing · sources
//
// where mixing is channels × sources. Applying it solves that equation for the sources by weighted least squares,
// under the constraint that Amounts names. A sample that is NaN or infinite in any channel in use is missing, and
// its sources are NaN. So is one that holds a usual no-data number. Data that do not suit the model, such as another
// bit depth, are refused. A new correction is one file, correction_<kind>.go, and one row of correctors.
// Every error is a *fault.Error.
package model
