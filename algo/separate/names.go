package separate

import (
	"cmp"
	"fmt"
	"slices"

	"unblend/algo/kind"
	"unblend/algo/samples"
)

// nameSources fills in the empty names of m's sources: common stains by their colour, and the rest by their number.
func (p *problem) nameSources(m *Model) {
	found := make([]string, len(m.Sources))
	if p.options.Kind == kind.Stains && len(m.Mixing) == 3 && len(p.kept) == 3 {
		found = kind.NameStains(m.Mixing, samples.Present(p.subsample))
	}
	for j, name := range found {
		if slices.Contains(m.Sources, name) {
			name = ""
		}
		m.Sources[j] = cmp.Or(m.Sources[j], name, fmt.Sprintf("Source %d", j+1))
	}
}
