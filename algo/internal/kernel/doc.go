// Package kernel holds the loops that are as long as the data, each written once on vec.
//
// A matrix is a slice of rows. Rows that take part in one call have the same length, which may be
// odd. A destination may be one of the inputs only where the comment says so.
package kernel
