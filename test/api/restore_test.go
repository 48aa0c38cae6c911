package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestListEvents_RejectsCursorIssuedBeforeRestore(t *testing.T) {
	stores := testenv.NewEmbeddedStores(t)
	f := startAPIFixture(t, stores, nil)
	f.buyLastUnit(nil)
	_, staleCursor := f.readEventFeed("")
	require.Zero(t, f.Stop())

	output, exitCode := testenv.RunCommand(t, stores, nil, "restored")

	require.Zero(t, exitCode, output)
	f = startAPIFixture(t, stores, nil)
	f.Admin.Get("/admin/events?cursor=" + staleCursor).RequireProblem(api.ProblemCodeConflict)
	retainedEvents, cursor := f.readEventFeed("")
	assert.Len(t, retainedEvents, 1)
	f.buyLastUnit(nil)
	newEvents, _ := f.readEventFeed(cursor)
	assert.Len(t, newEvents, 1)
}
