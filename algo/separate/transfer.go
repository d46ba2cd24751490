package separate

import (
	"slices"

	"unblend/algo/samples"
)

// transferCurves returns the curves of a known transfer, with the white point given or estimated from seen.
func transferCurves(d Data, o Options, seen samples.Matrix) Curves {
	curves := Curves{Kind: CurveKind(o.Transfer), White: o.White}
	if o.Transfer == Linear || o.White != nil {
		return curves
	}
	for _, row := range seen {
		white := max(d.FullScale, 1)
		if o.Transfer == Absorbance {
			if bright := slices.Sorted(slices.Values(row))[len(row)*995/1000]; bright > 0 {
				white = bright
			}
		}
		curves.White = append(curves.White, white)
	}
	return curves
}
