//go:build services

package sqlstore_test

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/repo/sqlstore"
	"seckill/internal/testenv"
)

func TestMigrations_GiveSameSchemaInBothDialects(t *testing.T) {
	sqliteSchema := openFixture(t, testenv.NewEmbeddedStores(t)).readSchema()
	mysqlSchema := openFixture(t, testenv.NewServiceStores(t)).readSchema()

	assert.Equal(t, sqliteSchema, mysqlSchema)
	assert.Equal(t, []string{"cleared", "id"}, mysqlSchema["sales"].Indexes["sales_at_gate"])
}

var statementEndPattern = regexp.MustCompile(`(?m)^[^-\n].*;$`)

// listInterruptedMigrations returns a file system for each statement in files, in which the migrations fail after it.
func listInterruptedMigrations(t *testing.T, files fs.FS) (interrupted []fs.FS) {
	names, err := fs.Glob(files, "*.sql")
	require.NoError(t, err)
	completed := fstest.MapFS{}
	for _, name := range names {
		content, err := fs.ReadFile(files, name)
		require.NoError(t, err)
		for _, match := range statementEndPattern.FindAllIndex(content, -1) {
			truncated := maps.Clone(completed)
			truncated[name] = &fstest.MapFile{Data: fmt.Appendf(nil, "%s\nDELETE FROM missing_table;\n", content[:match[1]])}
			interrupted = append(interrupted, truncated)
		}
		completed[name] = &fstest.MapFile{Data: content}
	}
	require.NotEmpty(t, interrupted)
	return interrupted
}

func requireInterruption(t *testing.T, dsn string, files fs.FS) {
	t.Helper()
	require.ErrorContains(t, sqlstore.MigrateMySQL(t.Context(), dsn, files), "missing_table' doesn't exist")
}

func TestMigrateMySQL_ResumesColumnAndIndexChangesAfterEachStatement(t *testing.T) {
	const header = "-- +goose NO TRANSACTION\n-- +goose Up\n"
	files := fstest.MapFS{
		"00001_create.sql": {Data: []byte(header +
			"CREATE TABLE IF NOT EXISTS notes (id INT PRIMARY KEY, title VARCHAR(20));\n" +
			"CREATE INDEX notes_by_title ON notes (title);\n")},
		"00002_alter.sql": {Data: []byte(header +
			"ALTER TABLE notes ADD COLUMN author VARCHAR(20);\n" +
			"CREATE INDEX notes_by_author ON notes (author, title);\n" +
			"DROP INDEX notes_by_title ON notes;\n")},
	}
	expectedSchema := map[string]tableSchema{"notes": {
		Columns: []string{"author", "id", "title"},
		Indexes: map[string][]string{"notes_by_author": {"author", "title"}},
	}}
	interruptedMigrations := listInterruptedMigrations(t, files)
	require.Len(t, interruptedMigrations, 5)
	for i, interrupted := range interruptedMigrations {
		t.Run(fmt.Sprint("after statement ", i+1), func(t *testing.T) {
			dsn := testenv.NewServiceStores(t).MySQL
			requireInterruption(t, dsn, interrupted)

			require.NoError(t, sqlstore.MigrateMySQL(t.Context(), dsn, files))

			db := testenv.OpenSQL(t, dsn)
			assert.Equal(t, expectedSchema, mysqlQueries.readSchema(t, db))
			assert.Equal(t, []string{"0", "1", "2"}, queryStrings(t, db, "SELECT version_id FROM goose_db_version ORDER BY id"))
		})
	}
}

// Each run starts from the state that the previous interruption left, and gets one statement further.
func TestMigrateMySQL_ResumesEmbeddedMigrationsAfterEachStatement(t *testing.T) {
	stores := testenv.NewServiceStores(t)
	for _, interrupted := range listInterruptedMigrations(t, sqlstore.GetMigrationFiles("mysql")) {
		requireInterruption(t, stores.MySQL, interrupted)
	}

	resumedSchema := openFixture(t, stores).readSchema()

	assert.Equal(t, newFixture(t).readSchema(), resumedSchema)
}
