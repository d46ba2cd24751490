// Package background holds the mathematics of what lies under an image: the dark frames and flat fields that calibrate
// a detector pixel by pixel, and a smooth surface that is estimated from the image itself.
package background
