package separate

import "unblend/algo/samples"

// surveyLen is how many samples of r are enough to judge its levels, geometry and number of sources.
func surveyLen(r samples.Reader) int {
	channels, _ := r.Dims()
	return min(max(1<<22/channels, 1024), 1<<15)
}

// sourceCount returns the number of nonnegative sources: the one asked for, or else the estimate.
func (p *problem) sourceCount() (int, error) {
	_, n, err := p.subspace()
	return n, err
}
