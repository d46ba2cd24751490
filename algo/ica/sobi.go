package ica

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

const (
	// sobiLags is the number of lags, from 1 on, whose covariances are made diagonal.
	sobiLags = 12
	// The Jacobi sweeps stop when no angle is above settledAngle, in radians, or after mostSweeps.
	settledAngle = 1e-5
	mostSweeps   = 200
)

// SOBI is second-order blind identification (Belouchrani, Abed-Meraim, Cardoso and Moulines 1997). It whitens the recording x
// to n dimensions, and finds the rotation that leaves the least sum of squares off the diagonals of its lagged covariances.
// alike counts the outputs whose autocorrelations cannot be told from another's: those may still be mixed.
func SOBI(x samples.Reader, n int, rng *rand.Rand) (r Result, alike int, err error) {
	held := selectRuns(x, rng).x
	survey.ShrinkSpikes(held)
	return sobi(held, n)
}

// sobi is SOBI on samples that are in memory, none missing. It centres them in place.
func sobi(x samples.Matrix, n int) (r Result, alike int, err error) {
	white, err := whiten(x, n)
	if err != nil {
		return r, 0, err
	}
	z := linalg.Mul(white.Unmixing, x)
	covariances := laggedCovariances(z)
	rotation, converged := diagonaliseJointly(covariances)
	r.Converged = converged
	r.Basis, err = white.then(rotation)
	return r, countAlike(covariances, len(z[0])), err
}

// laggedCovariances returns the symmetric parts of those of the centred z.
func laggedCovariances(z samples.Matrix) (covariances []samples.Matrix) {
	n, count := z.Dims()
	for lag := 1; lag <= min(sobiLags, count/2); lag++ {
		c := samples.NewMatrix(n, n)
		kernel.AddCross(c, z.Slice(0, count-lag), z.Slice(lag, count))
		for i := range n {
			for j := range i + 1 {
				mean := (c[i][j] + c[j][i]) / float64(2*(count-lag))
				c[i][j], c[j][i] = mean, mean
			}
		}
		covariances = append(covariances, c)
	}
	return covariances
}

// diagonaliseJointly rotates the symmetric matrices in place, by Cardoso and Souloumiac's Jacobi angles, and returns the rotation.
func diagonaliseJointly(matrices []samples.Matrix) (rotation *mat.Dense, converged bool) {
	n := len(matrices[0])
	rotation = linalg.Identity(n)
	rows := linalg.Rows(rotation)
	for sweep := 0; sweep < mostSweeps && !converged; sweep++ {
		converged = true
		for i := range n {
			for j := range i {
				var along, across float64
				for _, m := range matrices {
					difference, off := m[i][i]-m[j][j], 2*m[i][j]
					along += difference*difference - off*off
					across += 2 * difference * off
				}
				angle := -math.Atan2(across, along) / 4
				if !(math.Abs(angle) > settledAngle) {
					continue
				}
				converged = false
				sin, cos := math.Sincos(angle)
				kernel.Rotate(rows[i], rows[j], cos, sin)
				for _, m := range matrices {
					kernel.Rotate(m[i], m[j], cos, sin)
					for _, row := range m {
						row[i], row[j] = cos*row[i]-sin*row[j], sin*row[i]+cos*row[j]
					}
				}
			}
		}
	}
	return rotation, converged
}

// countAlike counts the outputs whose autocorrelations, the diagonals of covariances, are within chance of another's.
func countAlike(covariances []samples.Matrix, count int) (alike int) {
	n := len(covariances[0])
	for i := range n {
		for j := range n {
			// An autocorrelation that lasts makes the estimates at all lags less certain, as in Bartlett's formula.
			distance, uncertainty := 0.0, 1.0
			for _, c := range covariances {
				distance += (c[i][i] - c[j][j]) * (c[i][i] - c[j][j])
				uncertainty += c[i][i]*c[i][i] + c[j][j]*c[j][j]
			}
			if i != j && distance < uncertainty*searchGain(n, count) {
				alike++
				break
			}
		}
	}
	return alike
}
