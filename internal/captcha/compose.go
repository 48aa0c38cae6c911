package captcha

import (
	"image"
	"math"
	"math/rand/v2"
)

const (
	// The gap between two digits is smaller than the gap beside an operator, so that a number reads as a unit.
	digitGap, operatorGap = 2, 5
	// maxSlant is the maximum horizontal shear of a digit, in pixels per row.
	maxSlant = 0.2
	// The margins leave room for the slant and for waveAmplitude.
	horizontalMargin, verticalMargin = 3, 4
)

// composeText returns the coverage mask of text at a random position. Each digit has a random slant. All glyphs are
// centred on one horizontal line, so the digits share a baseline.
func composeText(text string, glyphs glyphSet) *image.Alpha {
	offsets, textWidth := layOutText(text, glyphs)
	left := horizontalMargin + rand.IntN(imageWidth-2*horizontalMargin-textWidth+1)
	maxVerticalShift := (imageHeight-maxDigitHeight)/2 - verticalMargin
	centerY := imageHeight/2 - maxVerticalShift + rand.IntN(2*maxVerticalShift+1)

	canvas := image.NewAlpha(image.Rect(0, 0, imageWidth, imageHeight))
	for i, character := range text {
		slant := 0.0 // a slanted plus sign resembles a multiplication sign
		if isDigit(text[i]) {
			slant = maxSlant * (2*rand.Float64() - 1)
		}
		drawGlyph(canvas, glyphs[character], left+offsets[i], centerY, slant)
	}
	return canvas
}

// layOutText returns the horizontal offset of each character of text, which is ASCII, and the total width.
func layOutText(text string, glyphs glyphSet) (offsets []int, width int) {
	offsets = make([]int, len(text))
	for i, character := range text {
		switch {
		case i == 0:
		case isDigit(text[i-1]) && isDigit(text[i]):
			width += digitGap
		default:
			width += operatorGap
		}
		offsets[i] = width
		width += glyphs[character].Rect.Dx()
	}
	return offsets, width
}

func isDigit(character byte) bool { return '0' <= character && character <= '9' }

// drawGlyph adds glyph to canvas, sheared by slant around centerY.
func drawGlyph(canvas, glyph *image.Alpha, left, centerY int, slant float64) {
	size := glyph.Rect.Size()
	for row := range size.Y {
		offsetY := row - size.Y/2
		shear := int(math.Round(slant * float64(offsetY)))
		target := canvas.Pix[canvas.PixOffset(left+shear, centerY+offsetY):]
		for column, coverage := range glyph.Pix[glyph.PixOffset(0, row):][:size.X] {
			target[column] = max(target[column], coverage)
		}
	}
}
