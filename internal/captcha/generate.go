// Package captcha generates images of arithmetic challenges, and keeps a pool of them ready before a sale starts.
package captcha

import (
	"bytes"
	"fmt"
	"image/png"
	"math/rand/v2"
	"strconv"
	"sync"
)

const imageWidth, imageHeight = 160, 48

// Captcha is the image of an arithmetic challenge, and its answer in decimal digits.
type Captcha struct {
	PNG    []byte
	Answer string
}

// Generate returns a new captcha. It is safe for concurrent use.
func Generate() (Captcha, error) {
	glyphSets, err := loadGlyphSets()
	if err != nil {
		return Captcha{}, err
	}
	question, answer := generateChallenge()
	text := composeText(question, glyphSets[rand.IntN(len(glyphSets))])
	var encoded bytes.Buffer
	if err := pngEncoder.Encode(&encoded, distortImage(text)); err != nil {
		return Captcha{}, fmt.Errorf("encode captcha image: %w", err)
	}
	// The clone drops the buffer's spare capacity, which a Pool would otherwise retain.
	return Captcha{PNG: bytes.Clone(encoded.Bytes()), Answer: strconv.Itoa(answer)}, nil
}

var pngEncoder = png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &encoderBufferPool{}}

// encoderBufferPool implements png.EncoderBufferPool.
type encoderBufferPool struct{ pool sync.Pool }

func (p *encoderBufferPool) Get() *png.EncoderBuffer {
	buffer, _ := p.pool.Get().(*png.EncoderBuffer)
	return buffer
}

func (p *encoderBufferPool) Put(buffer *png.EncoderBuffer) { p.pool.Put(buffer) }
