// Package nonneg holds what the estimators of nonnegative sources share. Each fits
//
//	x = offset + mixing·sources + noise,   sources ≥ 0
//
// to the bins of a survey, under an assumption of its own, and says whether the data bear that out. Each one's package
// writes out its objective, with its reference.
//
//	cone        Each source is absent from many samples. Maximum likelihood of the cone's facets.
//	leaks       Each dye has a channel of its own. Regression of fine detail, patch by patch.
//	stains      There are two stains, near the textbook's. Macenko's quantiles under that prior.
//	endmembers  Each material is somewhere nearly pure. N-FINDR, VCA and MCR-ALS.
//	edges       Pictures have their edges in different places. ICA of second differences.
//
// Columns of the mixing are held as rows, in the survey's gained channels.
package nonneg
