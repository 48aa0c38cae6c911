package sqlstore_test

import (
	"database/sql"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm/schema"

	"seckill/internal/repo/sqlstore"
)

// tableSchema holds a table's sorted column names, and the columns of each index that CREATE INDEX made.
type tableSchema struct {
	Columns []string
	Indexes map[string][]string
}

// schemaQueries select names. columns and indexes take a table name; indexColumns takes a table and an index name.
type schemaQueries struct{ tables, columns, indexes, indexColumns string }

var sqliteQueries = schemaQueries{
	tables:       "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'goose%' AND name NOT LIKE 'sqlite%'",
	columns:      "SELECT name FROM pragma_table_xinfo(?)",
	indexes:      "SELECT name FROM pragma_index_list(?) WHERE origin = 'c'",
	indexColumns: "SELECT c.name FROM pragma_index_list(?) i, pragma_index_info(i.name) c WHERE i.name = ? ORDER BY c.seqno",
}

const mysqlTableCondition = " WHERE table_schema = DATABASE() AND table_name = ?"

var mysqlQueries = schemaQueries{
	tables:  "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name NOT LIKE 'goose%'",
	columns: "SELECT column_name FROM information_schema.columns" + mysqlTableCondition,
	// MySQL names the index of a UNIQUE column after the column.
	indexes: "SELECT DISTINCT index_name FROM information_schema.statistics" + mysqlTableCondition +
		" AND index_name NOT IN ('PRIMARY', column_name)",
	indexColumns: "SELECT column_name FROM information_schema.statistics" + mysqlTableCondition +
		" AND index_name = ? ORDER BY seq_in_index",
}

func (q schemaQueries) readSchema(t *testing.T, db *sql.DB) map[string]tableSchema {
	tables := map[string]tableSchema{}
	for _, table := range queryStrings(t, db, q.tables) {
		indexes := map[string][]string{}
		for _, index := range queryStrings(t, db, q.indexes, table) {
			indexes[index] = queryStrings(t, db, q.indexColumns, table, index)
		}
		tables[table] = tableSchema{Columns: slices.Sorted(slices.Values(queryStrings(t, db, q.columns, table))), Indexes: indexes}
	}
	require.NotEmpty(t, tables)
	return tables
}

func (f fixture) readSchema() map[string]tableSchema {
	if f.isMySQL {
		return mysqlQueries.readSchema(f.t, f.rawDB)
	}
	return sqliteQueries.readSchema(f.t, f.rawDB)
}

// removeSearchIndexes removes the tables and columns that only the search index reads and writes, without row structs.
func removeSearchIndexes(tables map[string]tableSchema) {
	maps.DeleteFunc(tables, func(name string, _ tableSchema) bool { return strings.Contains(name, "_search_") })
	for _, name := range []string{"goods", "users"} {
		tables[name] = tableSchema{Columns: slices.DeleteFunc(tables[name].Columns, func(column string) bool {
			return column == "search_stale" || strings.HasPrefix(column, "indexed_")
		})}
	}
}

func TestRowStructs_TagEveryFieldAndMatchMigratedSchema(t *testing.T) {
	tables := newFixture(t).readSchema()
	// Only the statements of order expiry use the expiry state of a batch.
	tables["lots"] = tableSchema{Columns: slices.DeleteFunc(tables["lots"].Columns, func(column string) bool {
		return column == "watched" || column == "order_ids"
	})}
	removeSearchIndexes(tables)

	var mappedTables []string
	for _, row := range sqlstore.Rows {
		var taggedColumns []string
		for field := range reflect.TypeOf(row).Fields() {
			column := schema.ParseTagSetting(field.Tag.Get("gorm"), ";")["COLUMN"]
			assert.NotEmpty(t, column, "%T.%s has no column tag", row, field.Name)
			taggedColumns = append(taggedColumns, column)
		}
		assert.ElementsMatch(t, tables[row.TableName()].Columns, taggedColumns, "%T", row)
		mappedTables = append(mappedTables, row.TableName())
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(tables)), mappedTables)
}
