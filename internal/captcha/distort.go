package captcha

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

// palette runs from the background to the text colour. Four colours need 2 bits per pixel, which keeps a PNG near 1 KB.
var palette = color.Palette{
	color.RGBA{R: 255, G: 255, B: 255, A: 255},
	color.RGBA{R: 175, G: 182, B: 200, A: 255},
	color.RGBA{R: 90, G: 100, B: 130, A: 255},
	color.RGBA{R: 22, G: 32, B: 66, A: 255},
}

const (
	coveragePerColor = 256 / 4
	noiseColorIndex  = 1
	noisePixelCount  = 160
	// The amplitude and the wavelengths of the sine wave, in pixels.
	waveAmplitude                = 2.5
	minWavelength, maxWavelength = 48, 72
)

// distortImage shifts the columns of text along a random sine wave and adds noise, so that the pixels of a digit
// differ between images.
func distortImage(text *image.Alpha) *image.Paletted {
	distorted := image.NewPaletted(text.Rect, palette)
	for range noisePixelCount {
		distorted.Pix[rand.IntN(len(distorted.Pix))] = noiseColorIndex
	}
	phase := rand.Float64()
	wavelength := minWavelength + (maxWavelength-minWavelength)*rand.Float64()
	for x := range imageWidth {
		shift := int(math.Round(waveAmplitude * math.Sin(2*math.Pi*(phase+float64(x)/wavelength))))
		for y := range imageHeight {
			if colorIndex := text.AlphaAt(x, y).A / coveragePerColor; colorIndex > 0 {
				distorted.SetColorIndex(x, y+shift, colorIndex)
			}
		}
	}
	return distorted
}
