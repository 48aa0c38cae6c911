package sqlstore

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"seckill/internal/domain"
)

const (
	// denseMatchCount is the match count from which a list is read newest first until its page is full, instead of by id.
	denseMatchCount = 256
	// maxProbedTerms bounds the terms of one query whose frequency is read.
	maxProbedTerms = 12
)

// filterBySearch restricts list to the rows whose idColumn, which names its table, refers to a row of index that matches
// text. It reads the index on conn, and a failure becomes the error of the returned query.
func (d dialect) filterBySearch(conn, list *gorm.DB, index searchIndex, idColumn, text string) *gorm.DB {
	query := domain.ParseSearchQuery(text)
	if len(query) == 0 {
		return list
	}
	condition, err := d.buildSearchCondition(conn, index, idColumn, query)
	if err != nil {
		_ = list.AddError(err) // returns its argument
		return list
	}
	return list.Where(condition)
}

// buildSearchCondition compares text only as normalized bytes, so that the result depends on no collation.
func (d dialect) buildSearchCondition(
	conn *gorm.DB, index searchIndex, idColumn string, query domain.SearchQuery,
) (clause.Expr, error) {
	// Stale rows are read first, so that a row that is indexed between the two reads is in at least one of them.
	staleMatchIDs, outdatedIDs, err := d.searchStaleRows(conn, index, query)
	if err != nil {
		return clause.Expr{}, err
	}
	indexedMatchIDs, err := d.searchIndexedRows(conn, index, query)
	if err != nil {
		return clause.Expr{}, err
	}
	isCurrent := "NOT " + formatIDCondition(idColumn, outdatedIDs)
	if len(indexedMatchIDs) < denseMatchCount {
		return gorm.Expr(formatIDCondition(idColumn, append(indexedMatchIDs, staleMatchIDs...)) + " AND " + isCurrent), nil
	}
	// A scalar subquery, unlike EXISTS, is not rewritten as a join that would have to find every match before sorting.
	match := filterByWords(conn.Table(index.textTable+" texts").Select("1").Where("texts.id = "+idColumn), query)
	return gorm.Expr("("+formatIDCondition(idColumn, staleMatchIDs)+" OR (?) = 1) AND "+isCurrent, match), nil
}

// searchStaleRows returns the ids of the stale rows that match query, and of those that do not but have index entries.
func (d dialect) searchStaleRows(
	conn *gorm.DB, index searchIndex, query domain.SearchQuery,
) (matchIDs, outdatedIDs []domain.ID, err error) {
	var rows []searchSourceRow
	err = d.selectStaleRows(conn, index).Select(index.columns).Find(&rows).Error
	for _, row := range rows {
		if query.MatchesText(row.normalizeText()) {
			matchIDs = append(matchIDs, row.ID)
		} else if row.WasIndexed {
			outdatedIDs = append(outdatedIDs, row.ID)
		}
	}
	return matchIDs, outdatedIDs, err
}

// searchIndexedRows returns up to denseMatchCount ids whose indexed text matches query. It reads only the texts that
// have the rarest term of query.
func (d dialect) searchIndexedRows(conn *gorm.DB, index searchIndex, query domain.SearchQuery) ([]domain.ID, error) {
	rarest, err := findRarestTerm(conn, index, listQueryTerms(query))
	if err != nil || rarest.RowCount == 0 {
		return nil, err
	}
	candidates := conn.Table(index.termTable + " terms").Where(matchTermPrefix(rarest.Term)).
		Joins(d.orderedJoin + " " + index.textTable + " texts ON texts.id = terms.id")
	return pluckColumn[domain.ID](filterByWords(candidates, query).Distinct().Limit(denseMatchCount), "terms.id")
}

// listQueryTerms returns up to maxProbedTerms strings, each of which is the prefix of a term of every matching text.
func listQueryTerms(query domain.SearchQuery) []string {
	var terms []string
	for _, word := range query {
		characters := []rune(word)
		length := min(termLength, len(characters))
		for start := 0; start+length <= len(characters); start++ {
			terms = append(terms, string(characters[start:start+length]))
		}
	}
	sample := make([]string, min(len(terms), maxProbedTerms))
	for i := range sample {
		sample[i] = terms[i*len(terms)/len(sample)]
	}
	return sample
}

type termFrequency struct {
	Term     string `gorm:"column:term"`
	RowCount int    `gorm:"column:entry_count"` // at most denseMatchCount
}

func findRarestTerm(conn *gorm.DB, index searchIndex, terms []string) (termFrequency, error) {
	probe := "SELECT ? AS term, COUNT(*) AS entry_count FROM (SELECT 1 FROM " + index.termTable + " WHERE ? LIMIT ?) entries"
	var args []any
	for _, term := range terms {
		args = append(args, term, matchTermPrefix(term), denseMatchCount)
	}
	var frequencies []termFrequency
	err := conn.Raw(strings.Join(slices.Repeat([]string{probe}, len(terms)), " UNION ALL "), args...).Find(&frequencies).Error
	if err != nil {
		return termFrequency{}, err
	}
	return slices.MinFunc(frequencies, func(a, b termFrequency) int { return cmp.Compare(a.RowCount, b.RowCount) }), nil
}

func matchTermPrefix(prefix string) clause.Expr {
	return gorm.Expr("term BETWEEN ? AND ?", prefix, prefix+string(unicode.MaxRune))
}

func filterByWords(texts *gorm.DB, query domain.SearchQuery) *gorm.DB {
	for _, word := range query {
		texts = texts.Where("INSTR(content, ?) > 0", word)
	}
	return texts
}

// formatIDCondition returns the condition that column is one of ids. They are literals, because a statement's parameter
// count is limited.
func formatIDCondition(column string, ids []domain.ID) string {
	if len(ids) == 0 {
		return "(1 = 0)"
	}
	return "(" + column + " IN (" + strings.Join(convertAll(ids, domain.ID.String), ",") + "))"
}
