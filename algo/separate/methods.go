package separate

import (
	"slices"

	"unblend/algo/fault"
)

// MethodName is the name of one of the Methods.
type MethodName string

// Method is one way to fit a model.
type Method struct {
	// Name is the value of the option 'method'.
	Name MethodName `json:"name"`
	// Label is its name for people.
	Label string `json:"label"`
	// Summary says in a sentence what data it suits.
	Summary string `json:"summary"`
	// Options lists which of 'criterion', 'known' and 'offset' it takes. 'leaks' goes with 'known'. Every method takes the others.
	Options []string `json:"options"`

	fit func(*problem) (*solution, error)
}

// Methods lists every method. The library's types, the page's controls and the conformance tests follow from it.
var Methods = slices.Concat([]Method{autoMethod}, candidateMethods(), []Method{
	pursuitMethod, picardMethod, rateMethod, fastICAMethod, sobiMethod, pnlMethod,
	wpsdicaMethod, tfMethod, fippiMethod, camnsMethod,
})

func candidateMethods() (methods []Method) {
	for _, c := range candidates {
		methods = append(methods, c.method())
	}
	return methods
}

func methodNamed(name MethodName) (Method, error) {
	names := make([]MethodName, len(Methods))
	for i, method := range Methods {
		if method.Name == name {
			return method, nil
		}
		names[i] = method.Name
	}
	return Method{}, fault.OneOf("The option 'method'", name, names...)
}

func (m Method) accepts(option string, given bool) error {
	if !given || slices.Contains(m.Options, option) || (option == "leaks" && slices.Contains(m.Options, "known")) {
		return nil
	}
	return fault.New(fault.BadOption, "The method '%s' does not take the option '%s'. Leave it out, or use another method.", m.Name, option)
}
