package survey

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Count is the number of nonnegative sources, with its evidence.
type Count struct {
	// Sources is their number.
	Sources int
	// Strengths are the amplitudes of the leading principal components, relative to the first. They are nil if the
	// number was given.
	Strengths []float64
	// Noise is the strength that noise alone reaches, or 0 if none could be told from the sources.
	Noise float64
	// Faint is the number of further components that are not noise, but too faint to be taken for sources.
	Faint int
	// axes are the sources' principal axes in the gained channels.
	axes samples.Matrix
}

const (
	// mostComponents is how many principal components are examined: the most sources, and a few to see the floor.
	mostSources    = 64
	mostComponents = mostSources + floorLength
	// AboveNoise is how many times the noise's power a component must have. It allows for error in the noise model.
	AboveNoise = 2
	// A noise floor starts after a fall in amplitude by clearGap, and then falls by less than flatFloor over floorLength
	// components. Variation within materials fades steadily instead.
	clearGap    = 2.5
	flatFloor   = 1.7
	floorLength = 4
	// Up to fewSources components before a floor are all sources, however faint. More must not fade by farBelow further.
	fewSources = 10
	farBelow   = 10
	// The mean of nonnegative data makes a gap after the first component. It takes a fall to loneSource to show one source.
	loneSource = 0.05
)

// countAll counts the sources in the gathered bins, and then looks for rare ones.
func (s *Survey) countAll() (Count, error) {
	count, err := s.count(s.Bins)
	if err != nil {
		return count, err
	}
	if s.level < s.smoothingLevel() && count.Faint == 0 {
		// A source that is lost in the noise of small bins may show in larger ones.
		coarse, err := s.count(s.patchBins(s.smoothingLevel(), s.Offset))
		if err == nil && coarse.Sources > count.Sources {
			count = coarse
		}
	}
	for count.Sources < min(s.channels, mostSources) {
		rare := s.rareDirection(count.axes)
		if rare == nil {
			break
		}
		count.axes, count.Sources, count.Faint = append(slices.Clip(count.axes), rare), count.Sources+1, max(count.Faint-1, 0)
	}
	return count, nil
}

// localContrasts returns gained differences between bins of one patch, which hold neither the offset nor a smooth
// background. It returns nil if they are too few.
func (s *Survey) localContrasts() samples.Matrix {
	means := s.patches
	for range patchLevel - 2 {
		means = pairs(means, 1)
	}
	contrasts := samples.Present(pairs(means, -1))
	if len(contrasts[0]) < fewestPairs {
		return nil
	}
	s.toGained(contrasts, make([]float64, s.channels))
	return contrasts
}

// count returns the number of principal components that are sources.
func (s *Survey) count(bins Bins) (Count, error) {
	// With hundreds of channels each component takes time, and a few usually reach the noise.
	const few, costlyChannels = 2 * fewSources, 400
	if s.channels > costlyChannels {
		if count, err := s.countAmong(few, bins); err != nil || count.Sources+count.Faint <= fewSources {
			return count, err
		}
	}
	return s.countAmong(mostComponents, bins)
}

func (s *Survey) countAmong(components int, bins Bins) (Count, error) {
	powers, axes, err := bins.LeadingAxes(min(components, bins.Len()))
	if err != nil {
		return Count{}, err
	}
	rank := max(linalg.Rank(powers), 1)
	count := Count{Strengths: strengths(powers[:rank])}
	signals := aboveNoise(bins, powers[:rank], axes)
	endsInNoise := (signals == rank && rank < len(powers)) || (signals+min(signals, floorLength) <= rank && fallsAt(count.Strengths, signals))
	// Two sources may be equally faint by chance, so only a whole floor overrules the noise that neighbours have shown.
	if floor := floorStart(count.Strengths); floor > 0 && (!bins.NoiseMeasured || (floor < signals && floor+floorLength <= rank)) {
		signals, endsInNoise = floor, true
	}
	if floor := whiteFloorStart(count.Strengths); floor > signals || (floor > 0 && !endsInNoise) {
		signals, endsInNoise = floor, true
	}
	if !bins.NoiseMeasured && signals < rank {
		// Without neighbours, the noise is measured from spare channels, and as many sources as channels pass for it.
		rest := linalg.Product(axes[signals:rank], bins.Values)
		plain := endsInNoise && (signals > 1 || count.Strengths[1] < loneSource)
		if isSkewed(rest, bins.Weights) || (!plain && s.channels < 3*signals+floorLength) {
			signals, endsInNoise = rank, false
		}
	}
	if signals < rank {
		count.Noise = count.Strengths[signals]
	}
	count.Sources = signals
	// Dozens of components that fade far below the faintest source are variation, even if they do end.
	if !endsInNoise || (signals > fewSources && count.Strengths[signals-1] < s.priors.Faintest/farBelow) {
		count.Sources, err = s.strongComponents(bins.Values, axes[:signals])
	}
	count.Sources = min(count.Sources, mostSources)
	count.Faint, count.axes = signals-count.Sources, axes[:count.Sources]
	return count, err
}

func strengths(powers []float64) []float64 {
	amplitudes := make([]float64, len(powers))
	for k, power := range powers {
		amplitudes[k] = math.Sqrt(power / max(powers[0], math.SmallestNonzeroFloat64))
	}
	return amplitudes
}

// aboveNoise returns how many leading components, and at least one, stand above the noise.
func aboveNoise(bins Bins, powers []float64, axes samples.Matrix) int {
	selected := slices.Max(bins.Weights) > 1
	for k := 1; k < len(powers); k++ {
		noiseAxes, least := len(bins.Values)-k, float64(AboveNoise)
		if selected {
			// Bins are kept in proportion to their power off the sources' span, which raises that of m noise axes by 2/m.
			least += 2 / float64(noiseAxes)
		}
		if !(powers[k] > least*bins.NoisePower(axes[k], noiseAxes)) {
			return k
		}
	}
	return len(powers)
}

// fallsAt reports whether there is a clear gap after the first k strengths.
func fallsAt(strengths []float64, k int) bool { return strengths[k-1] > clearGap*strengths[k] }

// floorStart returns the number of components before a flat floor, or 0 if there is none. The fall after the first
// component does not count, since the mean of nonnegative data always makes one.
func floorStart(strengths []float64) int {
	for k := len(strengths) - 2; k >= 2; k-- {
		last := min(k+floorLength, len(strengths)) - 1
		if k+min(k, floorLength) <= len(strengths) && fallsAt(strengths, k) && strengths[k] < flatFloor*strengths[last] {
			return k
		}
	}
	return 0
}

// whiteFloorStart returns the number of components before a floor that is as level as white noise in many channels, or 0
// if there is none among the first few. All of those are sources, however faint: materials that vary raise dozens.
func whiteFloorStart(strengths []float64) int {
	const length, level, step = 10, 1.1, 1.1
	for k := min(fewSources, len(strengths)-length); k >= 1 && strengths[k] < level*strengths[k+length-1]; k-- {
		if strengths[k-1] > step*strengths[k] {
			return k
		}
	}
	return 0
}

// isSkewed reports whether uncorrelated components are more lopsided than noise is, as mixtures of sparse sources are.
// It takes Mardia's skewness, which is the sum of the sources' squared skewnesses however they are rotated.
func isSkewed(components samples.Matrix, weights []float64) bool {
	const (
		most       = 16   // components are examined
		photonSkew = 0.25 // the skewness of a count of 16 photons
		margin     = 4    // times what Gaussian samples give by chance
	)
	components, total := components[:min(len(components), most)], kernel.Sum(weights)
	for _, row := range components {
		kernel.Affine(row, row, 1, -kernel.Dot(row, weights)/total)
		variance := kernel.Dot(linalg.SquaredLengths(samples.Matrix{row}), weights) / total
		kernel.Affine(row, row, 1/math.Sqrt(variance), 0)
	}
	weighted, skewness := linalg.ScaleColumns(components, weights), 0.0
	for _, row := range components {
		skewness += kernel.Sum(linalg.SquaredLengths(linalg.Cross(linalg.ScaleColumns(weighted, row), components))) / (total * total)
	}
	n, effective := float64(len(components)), total*total/kernel.Dot(weights, weights)
	return skewness/n > photonSkew*photonSkew+margin*(n+1)*(n+2)/effective
}

// strongComponents returns how many of the components along axes are at least as strong as the priors ask.
func (s *Survey) strongComponents(x, axes samples.Matrix) (int, error) {
	ownChannels := s.priors.OwnChannels && s.channels < 2*len(axes)
	// The patches are too few to show each of many dyes.
	if ownChannels && s.IsImage() && s.channels <= manyChannels {
		if contrasts := s.localContrasts(); contrasts != nil {
			x = contrasts
		}
	}
	if ownChannels && !s.IsImage() {
		// The mean of many dyes together would dwarf each of them.
		x = samples.ReadAll(x)
		linalg.Centre(x)
	}
	// These few columns have the same second moments as the part of x that lies along the axes.
	powers, rotation, err := linalg.LeadingAxes(linalg.Product(axes, x), len(axes))
	if err != nil {
		return 0, err
	}
	for k, row := range rotation {
		kernel.Affine(row, row, math.Sqrt(powers[k]), 0)
	}
	signal := linalg.Product(rotation, axes).Transposed()
	for c, row := range signal {
		scale := 1 / s.Gains[c]
		if ownChannels {
			scale = 1 / math.Sqrt(kernel.Dot(x[c], x[c])+math.SmallestNonzeroFloat32)
		}
		kernel.Affine(row, row, scale, 0)
	}
	powers, _, err = linalg.LeadingAxes(signal.Transposed(), len(axes))
	faint := kernel.AppendBelow(nil, strengths(powers), s.priors.Faintest)
	return max(len(powers)-len(faint), 1), err
}

const (
	// A rare source shows in bins that lie rareAngle (in radians) off the span of the others, and whose squared
	// distance from it is rareExcess times the usual one.
	rareAngle  = 15 * math.Pi / 180
	rareExcess = 50
	// rareSamples is the fewest samples that make a source.
	rareSamples = 4
)

// rareDirection returns a unit vector off the span of axes along which a few bins lie far out, or nil.
func (s *Survey) rareDirection(axes samples.Matrix) []float64 {
	lengths := linalg.SquaredLengths(s.Bins.Values)
	distances := slices.Clone(lengths)
	kernel.AddScaled(distances, linalg.SquaredLengths(linalg.Product(axes, s.Bins.Values)), -1)
	usual, constant := samples.Quantile(distances, 0.5), kernel.Sum(s.Bins.Constant)
	photons := linalg.Combine(s.Bins.Photon, s.Bins.Values)
	far := s.Bins.Values.Where(func(t int) bool {
		noise := constant + max(photons[t], 0)
		return distances[t] > rareExcess*max(usual, noise) && distances[t] > math.Pow(math.Sin(rareAngle), 2)*lengths[t]
	})
	if len(far[0]) < 2 || float64(len(far[0])<<s.level) < rareSamples*s.readShare() {
		return nil
	}
	linalg.ProjectOut(far, axes)
	powers, leading, err := linalg.LeadingAxes(far, 1)
	if err != nil || 2*powers[0]*float64(len(far[0])) < kernel.Sum(linalg.SquaredLengths(far)) {
		// Bins that point all ways are flaws.
		return nil
	}
	return leading[0]
}
