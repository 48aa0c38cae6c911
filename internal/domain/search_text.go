package domain

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// baseLetters replaces the lower-case letters whose stroke or ligature Unicode does not decompose.
var baseLetters = strings.NewReplacer(
	"æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "þ", "th",
)

// foldText removes the differences of case, accents, width and kana type from text, and its invisible characters.
// Stored search indexes depend on its result: a change needs a migration that marks them as stale.
func foldText(text string) string {
	unaccented := strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
			return -1 // strings.Map drops the character
		case r >= 'ァ' && r <= 'ヶ':
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, norm.NFKD.String(text))
	return NormalizeWhitespace(baseLetters.Replace(cases.Fold().String(unaccented)))
}

func isWordCharacter(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// NormalizeSearchText returns the form of text in which SearchQuery looks for words. Punctuation and symbols are moved
// to the end, so "T-shirt" contains "tshirt" as well as "t", "shirt" and "-".
func NormalizeSearchText(text string) string {
	var words, symbols strings.Builder
	for _, r := range foldText(text) {
		if isWordCharacter(r) || r == ' ' {
			words.WriteRune(r)
		} else {
			symbols.WriteString(" " + string(r))
		}
	}
	return NormalizeWhitespace(words.String() + symbols.String())
}

// SearchQuery holds the distinct normalized words of a search. An empty query matches every text.
type SearchQuery []string

// ParseSearchQuery splits text at spaces, punctuation and symbols, and between Chinese and other characters. If text has
// only punctuation and symbols, each of them is a word.
func ParseSearchQuery(text string) SearchQuery {
	var separated strings.Builder
	wasHan := false
	for _, r := range foldText(text) {
		isHan := unicode.Is(unicode.Han, r)
		if isHan != wasHan {
			separated.WriteByte(' ')
		}
		separated.WriteRune(r)
		wasHan = isHan
	}
	words := strings.FieldsFunc(separated.String(), func(r rune) bool { return !isWordCharacter(r) })
	if len(words) == 0 {
		words = strings.Fields(NormalizeSearchText(text))
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// MatchesText reports whether normalizedText, a result of NormalizeSearchText, contains every word of q.
func (q SearchQuery) MatchesText(normalizedText string) bool {
	return !slices.ContainsFunc(q, func(word string) bool { return !strings.Contains(normalizedText, word) })
}
