package separate

// Progress says how far a long call has come.
type Progress struct {
	// Stage names the step in a few plain words.
	Stage string `json:"stage"`
	// Fraction is the share of that step that is done, from 0 to 1.
	Fraction float64 `json:"fraction"`
}

// Listener hears of progress. It may be nil.
type Listener func(Progress)

func (l Listener) tell(stage string, fraction float64) {
	if l != nil {
		l(Progress{stage, fraction})
	}
}
