package captcha

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"sync"

	"github.com/mojocn/base64Captcha"
	"golang.org/x/image/draw"
)

const (
	operators = "+-="
	alphabet  = "0123456789?" + operators
	// fontName is explicit because the other fonts of base64Captcha leave some operators blank.
	fontName = "wqy-microhei.ttc"
	// canvasSize makes the smallest font size that base64Captcha selects larger than any cached glyph.
	canvasSize = 128
	// minContrast rejects a rendering in a colour so close to white that it has too few levels of coverage.
	minContrast = 64
	// Digits are minDigitHeight to maxDigitHeight pixels high. An operator's width is operatorWidthRatio of that.
	minDigitHeight, maxDigitHeight = 21, 27
	operatorWidthRatio             = 0.55
)

// glyphSet maps each character of alphabet to its coverage mask at one size, cropped to its bounding box.
type glyphSet map[rune]*image.Alpha

// loadGlyphSets returns one glyphSet per digit height. base64Captcha exposes its pixels only as a full-colour PNG,
// which costs several times as much to encode as a whole captcha, so each character is rendered once per process.
var loadGlyphSets = sync.OnceValues(func() ([]glyphSet, error) {
	white := &color.RGBA{R: 255, G: 255, B: 255, A: 255}
	const noiseCount, lineOptions = 0, 0
	driver := base64Captcha.NewDriverMath(canvasSize, canvasSize, noiseCount, lineOptions, white, nil, []string{fontName})
	glyphSets := make([]glyphSet, maxDigitHeight-minDigitHeight+1)
	for i := range glyphSets {
		glyphSets[i] = glyphSet{}
	}
	for _, character := range alphabet {
		glyph, err := renderGlyph(driver, character)
		if err != nil {
			return nil, fmt.Errorf("render captcha glyph %q: %w", character, err)
		}
		for i, glyphs := range glyphSets {
			glyphs[character] = scaleGlyph(glyph, character, minDigitHeight+i)
		}
	}
	return glyphSets, nil
})

// renderGlyph returns the cropped coverage mask of character. driver selects a random size, offset and colour.
func renderGlyph(driver base64Captcha.Driver, character rune) (*image.Alpha, error) {
	const maxAttempts = 100
	for range maxAttempts {
		item, err := driver.DrawCaptcha(string(character))
		if err != nil {
			return nil, err
		}
		var encoded bytes.Buffer
		if _, err := item.WriteTo(&encoded); err != nil {
			return nil, err
		}
		canvas, err := png.Decode(&encoded)
		if err != nil {
			return nil, err
		}
		if mask, ok := extractMask(canvas); ok {
			return mask, nil
		}
	}
	return nil, fmt.Errorf("contrast below %d in %d attempts", minContrast, maxAttempts)
}

// extractMask converts a one-colour glyph on white to a cropped mask in which that colour is opaque. It reports false
// if the colour differs from white by less than minContrast.
func extractMask(canvas image.Image) (*image.Alpha, bool) {
	mask := image.NewAlpha(canvas.Bounds())
	var boundingBox image.Rectangle
	for y := range mask.Rect.Dy() {
		for x := range mask.Rect.Dx() {
			pixel := color.NRGBAModel.Convert(canvas.At(x, y)).(color.NRGBA)
			if contrast := 255 - min(pixel.R, pixel.G, pixel.B); contrast > 0 {
				mask.SetAlpha(x, y, color.Alpha{A: contrast})
				boundingBox = boundingBox.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	maxContrast := int(slices.Max(mask.Pix))
	if maxContrast < minContrast {
		return nil, false
	}
	for i, contrast := range mask.Pix {
		mask.Pix[i] = uint8(int(contrast) * 255 / maxContrast)
	}
	return mask.SubImage(boundingBox).(*image.Alpha), true
}

// scaleGlyph resizes glyph for text whose digits are digitHeight pixels high, and keeps its aspect ratio. Operators
// are scaled to a common width, because the font's hyphen is short enough to be mistaken for a dot.
func scaleGlyph(glyph *image.Alpha, character rune, digitHeight int) *image.Alpha {
	source := glyph.Rect.Size()
	size := image.Pt(source.X*digitHeight/source.Y, digitHeight)
	if strings.ContainsRune(operators, character) {
		width := int(operatorWidthRatio * float64(digitHeight))
		size = image.Pt(width, source.Y*width/source.X)
	}
	scaled := image.NewAlpha(image.Rectangle{Max: size})
	draw.BiLinear.Scale(scaled, scaled.Rect, glyph, glyph.Rect, draw.Src, nil)
	return scaled
}
