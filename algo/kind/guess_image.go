package kind

import (
	"cmp"
	"slices"
	"strings"

	"unblend/algo/model"
	"unblend/algo/samples"
)

// Limits on the position of an image's median within its range.
const (
	// Below darkGround, most of the image is background that gives no light.
	darkGround = 0.25
	// Below blackGround, the image is too sparse for a scene, however alike its channels are.
	blackGround = 0.1
	// Below darkestPage, two pictures are not tried as the sides of a page.
	darkestPage = 0.4
	// Above whitePaper, they are taken for a page even if nothing shows through.
	whitePaper = 0.85
)

const (
	// mostDetectors is the most channels that a fluorescence microscope records. Imaging spectrometers have more.
	mostDetectors = 64
	// sameScene is the correlation above which channels are shots of one scene, and not different dyes.
	sameScene = 0.8
)

var (
	// microscopeFormats are the formats and TIFF dialects that only microscopes write.
	microscopeFormats = []string{"lsm", "ome", "czi", "nd2", "lif", "oib", "ome-zarr", "qptiff"}
	// cameraFormats hold values on the sRGB curve even when they are grey.
	cameraFormats = []string{"jpeg", "webp", "avif"}
)

func guessImage(d samples.Data, transfer model.Transfer) Kind {
	channels, _ := d.Samples.Dims()
	switch {
	case transfer == model.SRGB:
		return Photographs
	case transfer == model.Absorbance && channels == 2:
		return Page
	case transfer == model.Absorbance:
		return Stains
	}
	var file samples.File
	if d.File != nil {
		file = *d.File
	}
	if file.Format == "envi" || file.Dialect == "geotiff" || channels > mostDetectors {
		return SpectralImage
	}
	x := profiles(d)
	position := meanOver(x, medianPosition)
	if transfer == "" {
		if everyday := guessEverydayPicture(d, file, position); everyday != "" {
			return everyday
		}
	}
	if len(x) > 2 {
		// One channel of transmitted light beside the dyes must not decide.
		brightest := slices.MaxFunc(x, func(a, b profile) int { return cmp.Compare(medianPosition(a), medianPosition(b)) })
		others := (position*float64(len(x)) - medianPosition(brightest)) / float64(len(x)-1)
		if others < blackGround {
			position = others
		}
	}
	return guessLinearImage(file, channels, x, position)
}

// guessEverydayPicture recognises the kinds that need a transfer. It returns "" for any other.
func guessEverydayPicture(d samples.Data, file samples.File, position float64) Kind {
	channels, _ := d.Samples.Dims()
	// A subsample in tiles has lost its colour axis, but each channel is still a colour file.
	hasColourAxis := (len(d.Axes) > 0 && d.Axes[0].Name == "colour") || (file.Colour && len(file.Names) == channels)
	isPair := channels == 2 && len(file.Names) == 2
	switch {
	case isPair && position > darkestPage && (position > whitePaper || len(file.Mirrored) > 0 || MatchInMirror(d)):
		return Page
	case hasColourAxis && d.FullScale > 0:
		// Floating-point colour is usually linear light already.
		return Photographs
	case isRGB(d.Names) || (file.Colour && d.FullScale > 0 && channels == 3 && len(file.Names) == 1):
		if position > darkGround {
			return Stains
		}
		return Fluorescence
	case slices.Contains(cameraFormats, file.Format) && position > blackGround:
		return Photographs
	}
	return ""
}

func guessLinearImage(file samples.File, channels int, x []profile, position float64) Kind {
	fromMicroscope := slices.Contains(microscopeFormats, file.Format) || slices.Contains(microscopeFormats, file.Dialect) ||
		(file.Dialect == "imagej" && len(file.Names) == 1)
	switch {
	case fromMicroscope && !file.Colour, position < blackGround:
		return Fluorescence
	case position < darkGround && leastCorrelation(x) < sameScene && (channels <= fewChannels || file.Format == "tiff"):
		return Fluorescence
	case channels > fewChannels:
		return SpectralImage
	}
	return Pictures
}

func isRGB(names []string) bool {
	joined := strings.ToLower(strings.Join(names, " "))
	return joined == "red green blue" || joined == "r g b"
}
