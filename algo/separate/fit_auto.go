package separate

var autoMethod = Method{
	Name:     "auto",
	Label:    "Automatic",
	Summary:  "Chooses a method from the geometry of the samples.",
	Revision: 1,
	fit:      fitPursuit,
}

var defaultMethods = []Method{autoMethod, coneMethod}
