package captcha

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGenerate_ReturnsSmallPNGWithText(t *testing.T) {
	const maxBytes, minTextPixels = 1400, 100
	for range 200 {
		captcha, err := Generate()
		require.NoError(t, err)
		decoded, err := png.Decode(bytes.NewReader(captcha.PNG))
		require.NoError(t, err)

		assert.Equal(t, image.Rect(0, 0, 160, 48), decoded.Bounds())
		assert.Less(t, len(captcha.PNG), maxBytes)
		textColorIndex := byte(len(palette) - 1)
		assert.Greater(t, bytes.Count(decoded.(*image.Paletted).Pix, []byte{textColorIndex}), minTextPixels)
	}
}

func TestLoadGlyphSets_ReturnsVisibleGlyphsAndDigitsOfEqualHeight(t *testing.T) {
	glyphSets, err := loadGlyphSets()
	require.NoError(t, err)

	for i, glyphs := range glyphSets {
		for _, character := range alphabet {
			assert.Greater(t, slices.Max(glyphs[character].Pix), uint8(200), "%q", character)
		}
		for _, digit := range "0123456789" {
			assert.Equal(t, minDigitHeight+i, glyphs[digit].Rect.Dy(), "%q", digit)
		}
	}
}

func TestLayOutText_FitsWidestQuestion(t *testing.T) {
	glyphSets, err := loadGlyphSets()
	require.NoError(t, err)

	for _, digit := range "0123456789" {
		number := string([]rune{digit, digit})
		_, width := layOutText(number+"+"+number+"=?", glyphSets[len(glyphSets)-1])
		assert.LessOrEqual(t, width, imageWidth-2*horizontalMargin, number)
	}
}

func BenchmarkGenerate(b *testing.B) {
	_, err := loadGlyphSets()
	require.NoError(b, err)
	b.ReportAllocs()
	totalBytes := 0
	for b.Loop() {
		captcha, err := Generate()
		if err != nil {
			b.Fatal(err)
		}
		totalBytes += len(captcha.PNG)
	}
	b.ReportMetric(float64(totalBytes)/float64(b.N), "B/image")
}
