package purepixel

import (
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// AcrossMapping returns the whitened samples of x (n × N, none missing) as seen along u, before and after
// projection pursuit maps them to a plane. Both are (n − 1) × N.
func AcrossMapping(x samples.Matrix) (before, after samples.Matrix, err error) {
	subspace, err := subspaceOf(x, len(x))
	if err != nil {
		return nil, nil, err
	}
	whitener, err := subspace.Whitener(len(x))
	if err != nil {
		return nil, nil, err
	}
	whitened := linalg.Mul(whitener, x)
	u, err := positiveDirection(whitened)
	if err != nil {
		return nil, nil, err
	}
	across := linalg.Dense(completeBasis(u)[1:])
	before = linalg.Mul(across, whitened)
	mapToPlane(whitened, u)
	return before, linalg.Mul(across, whitened), nil
}
