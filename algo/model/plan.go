package model

import (
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// WholePlane is the reach of a correction that needs all of a plane, or all of a series.
const WholePlane = -1

func wholePlane(Correction) int { return WholePlane }

// Piecewise says how to apply a model to an input piece by piece, with the result that it gives on the whole.
type Piecewise struct {
	// Corrections take the place of the model's. They measure nothing further.
	Corrections []Correction `json:"corrections"`
	// Margin is how many further rows a piece needs on either side, or −1 if it must be a whole plane.
	Margin int `json:"margin"`
	// Step is the number of rows that a piece, with its margin, must start at a multiple of.
	Step int `json:"step"`
}

// Plan measures the corrections on d, which is the part of an input that they look at.
func Plan(m Model, d samples.Data) (plan Piecewise, err error) {
	defer fault.Recover(&err)
	_, plan.Corrections, err = m.prepare(d)
	if err != nil {
		return plan, err
	}
	plan.Step = 1
	for _, c := range plan.Corrections {
		row := correctors[c.Kind]
		if row.step != nil && plan.Step%row.step(c) != 0 {
			plan.Step *= row.step(c)
		}
		if row.reach == nil {
			continue
		}
		if row.reach(c) == WholePlane {
			plan.Margin = WholePlane
			break
		}
		plan.Margin += row.reach(c)
	}
	return plan, nil
}
