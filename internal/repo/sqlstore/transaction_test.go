package sqlstore_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/repo/sqlstore"
)

var errAbort = errors.New("abort transaction")

// listCommittedRows returns the table name of each committed row of goods and sales.
func (f fixture) listCommittedRows() []string {
	return queryStrings(f.t, f.rawDB, "SELECT 'goods' FROM goods UNION ALL SELECT 'sales' FROM sales")
}

func TestWithTx_RollsBackEveryStoreOnError(t *testing.T) {
	f := newFixture(t)

	err := f.db.WithTx(t.Context(), func(ctx context.Context) error {
		require.NoError(t, f.Goods.CreateGoods(ctx, newGoods()))
		require.NoError(t, f.Sales.CreateSale(ctx, newSale()))
		return errAbort
	})

	require.ErrorIs(t, err, errAbort)
	assert.Empty(t, f.listCommittedRows())
}

func TestWithTx_JoinsOuterTransaction(t *testing.T) {
	for name, testCase := range map[string]struct {
		outerErr     error
		expectedRows []string
	}{
		"outer commits":    {nil, []string{"goods", "sales"}},
		"outer rolls back": {errAbort, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)

			err := f.db.WithTx(t.Context(), func(ctx context.Context) error {
				require.NoError(t, f.Goods.CreateGoods(ctx, newGoods()))
				require.NoError(t, f.db.WithTx(ctx, func(ctx context.Context) error {
					_, err := f.Goods.GetGoods(ctx, newGoods().ID)
					require.NoError(t, err, "the inner call must see the outer write")
					return f.Sales.CreateSale(ctx, newSale())
				}))
				assert.Empty(t, f.listCommittedRows(), "the inner call must not commit")
				return testCase.outerErr
			})

			require.ErrorIs(t, err, testCase.outerErr)
			assert.ElementsMatch(t, testCase.expectedRows, f.listCommittedRows())
		})
	}
}

func TestRunAfterCommit_RunsOnceAfterOuterCommit(t *testing.T) {
	f := newFixture(t)
	requestCtx, cancelRequest := context.WithCancel(t.Context())
	defer cancelRequest()
	callCount := 0
	callback := func(ctx context.Context) {
		callCount++
		assert.Equal(t, []string{"goods"}, f.listCommittedRows())
		_, err := f.Goods.GetGoods(ctx, newGoods().ID)
		assert.NoError(t, err, "ctx must be neither cancelled nor bound to the finished transaction")
	}

	err := f.db.WithTx(requestCtx, func(ctx context.Context) error {
		require.NoError(t, f.db.WithTx(ctx, func(ctx context.Context) error {
			sqlstore.RunAfterCommit(ctx, callback)
			return nil
		}))
		assert.Zero(t, callCount)
		cancelRequest()
		return f.Goods.CreateGoods(ctx, newGoods())
	})

	require.NoError(t, err)
	assert.Equal(t, 1, callCount)
}

func TestRunAfterCommit_DoesNotRunAfterRollback(t *testing.T) {
	wasCalled := false

	err := newFixture(t).db.WithTx(t.Context(), func(ctx context.Context) error {
		sqlstore.RunAfterCommit(ctx, func(context.Context) { wasCalled = true })
		return errAbort
	})

	require.ErrorIs(t, err, errAbort)
	assert.False(t, wasCalled)
}

func TestRunAfterCommit_RunsImmediatelyWithoutTransaction(t *testing.T) {
	wasCalled := false

	sqlstore.RunAfterCommit(t.Context(), func(context.Context) { wasCalled = true })

	assert.True(t, wasCalled)
}

func TestLockGoods_FailsWithoutTransaction(t *testing.T) {
	_, err := newFixture(t).Goods.LockGoods(t.Context(), newGoods().ID)

	assert.ErrorContains(t, err, "no transaction")
}
