// Package separate is the way into Unblend: it checks data and options, fits a Model by one of the Methods,
// and applies it.
//
// A model says that, sample by sample,
//
//	curve(channels) = offset + mixing · sources
//
// where mixing is channels × sources. Each mixing column is scaled so that its largest entry is ±1, which leaves
// a source in the units of its strongest channel. Sources are ordered by that channel, then by the column's
// centre of mass. A sample that is NaN or infinite in any channel in use is missing, and its sources are NaN.
//
// A fit takes one way: corrections (package correct), a screening of the channels (screen), a survey, candidates, a
// choice among them, and ranges. What may be assumed comes from the data's kind.
// Package nonneg gives the objectives for nonnegative sources, and package ica those for signals.
//
// The same data and options give the same result. Every error is a *fault.Error.
package separate
