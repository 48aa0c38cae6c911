package sqlstore_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/testenv"
)

type searchFixture struct {
	sqlstore.Stores
	db *sqlstore.DB
}

func newSearchFixture(tb testing.TB) searchFixture {
	db := testenv.NewStores(tb).OpenDatabase(tb)
	return searchFixture{Stores: sqlstore.NewStores(db), db: db}
}

func newNamedGoods(id domain.ID, name string) *domain.Goods {
	return &domain.Goods{ID: id, Name: name, Currency: "USD", SKUs: []domain.SKU{{Code: "default", Price: 1}}}
}

// createGoods stores goods with the ids 1 to count in one transaction.
func (f searchFixture) createGoods(tb testing.TB, count int, formatName func(id int) string) {
	require.NoError(tb, f.db.WithBatchTx(tb.Context(), func(ctx context.Context) error {
		for id := 1; id <= count; id++ {
			if err := f.Goods.CreateGoods(ctx, newNamedGoods(domain.ID(id), formatName(id))); err != nil {
				return err
			}
		}
		return nil
	}))
}

// searchGoods returns the names on every page of the search.
func (f searchFixture) searchGoods(tb testing.TB, text string) (names []string) {
	filter := domain.GoodsFilter{Search: text}
	for {
		page, err := f.Goods.ListGoods(tb.Context(), filter)
		require.NoError(tb, err)
		for _, goods := range page.Items {
			names = append(names, goods.Name)
		}
		if page.NextCursor == "" {
			return names
		}
		filter.Cursor = page.NextCursor
	}
}

func (f searchFixture) searchNicknames(t *testing.T, text string) (nicknames []string) {
	page, err := f.Users.ListUsers(t.Context(), sqlstore.UserFilter{Search: text})
	require.NoError(t, err)
	for _, user := range page.Items {
		nicknames = append(nicknames, user.Nickname)
	}
	return nicknames
}

// runBeforeAndAfterIndexing calls check while the latest writes are stale, and again when they are indexed.
func (f searchFixture) runBeforeAndAfterIndexing(t *testing.T, check func(t *testing.T)) {
	t.Run("stale", check)
	require.NoError(t, f.db.UpdateSearchIndexes(t.Context()))
	t.Run("indexed", check)
}

func TestSearch_IgnoresAccentsWidthCasePunctuationAndWordOrder(t *testing.T) {
	const (
		liver, red, pourOver = "Hígado", "Red steel kettle", "Pour-over kettle 手冲壶"
		shirt, bread, coffee = "Men's T-shirt 100% 🔥", "Smørrebrød Straße", "コーヒー ＸＬ Чайник"
	)
	names := []string{liver, red, pourOver, shirt, bread, coffee, "\u200b"}
	expectedByQuery := map[string][]string{
		"higado": {liver}, "HI\u0301GADO": {liver}, "red kettle": {red}, "kettle, RED!": {red}, "ｒｅｄ": {red},
		"kett": {pourOver, red}, "ttle": {pourOver, red}, "d steel k": {red}, "le": {pourOver, red},
		"手冲": {pourOver}, "壶": {pourOver}, "壶，手冲": {pourOver}, "手冲kettle": {pourOver}, "pourover": {pourOver},
		"mens tshirt": {shirt}, "men’s": {shirt}, "%": {shirt}, "🔥": {shirt}, "smorrebrod strasse": {bread},
		"ｺｰﾋｰ xl чайник": {coffee}, "こーひー": {coffee}, "red teapot": nil, "冲手": nil, "_": nil, "?": nil, "kettles": nil,
	}
	f := newSearchFixture(t)
	f.createGoods(t, len(names), func(id int) string { return names[id-1] })
	for i, name := range names {
		user := domain.User{ID: domain.ID(i + 1), Mobile: fmt.Sprint("+", i), Nickname: name, Role: domain.RoleBuyer}
		require.NoError(t, f.Users.CreateUser(t.Context(), &user))
	}
	f.runBeforeAndAfterIndexing(t, func(t *testing.T) {
		for query, expected := range expectedByQuery {
			assert.Equal(t, expected, f.searchGoods(t, query), "goods for %q", query)
			assert.Equal(t, expected, f.searchNicknames(t, query), "nicknames for %q", query)
		}
	})
}

func TestListGoods_SearchFollowsRenames(t *testing.T) {
	for _, goodsCount := range []int{3, 400} { // below and above the count at which matches are read by id
		f := newSearchFixture(t)
		f.createGoods(t, goodsCount, func(id int) string { return fmt.Sprint("Kettle ", id) })
		require.NoError(t, f.db.UpdateSearchIndexes(t.Context()))
		require.NoError(t, f.Goods.SaveGoods(t.Context(), newNamedGoods(1, "Teapot")))
		require.NoError(t, f.Goods.SaveGoods(t.Context(), newNamedGoods(2, "Blue kettle")))
		require.NoError(t, f.Goods.CreateGoods(t.Context(), newNamedGoods(1000, "New kettle")))

		f.runBeforeAndAfterIndexing(t, func(t *testing.T) {
			kettles := f.searchGoods(t, "kettle")
			require.Len(t, kettles, goodsCount)
			assert.Equal(t, "New kettle", kettles[0])
			assert.Equal(t, "Blue kettle", kettles[goodsCount-1])
			assert.Equal(t, []string{"Teapot"}, f.searchGoods(t, "teapot"))
		})
	}
}

func BenchmarkSearchGoods(b *testing.B) {
	f := newSearchFixture(b)
	f.createGoods(b, 20_000, func(id int) string {
		return fmt.Sprintf("%s %d with a two-year warranty", []string{"Steel kettle", "Wooden lamp"}[id%2], id)
	})
	require.NoError(b, f.db.UpdateSearchIndexes(b.Context()))
	for _, query := range []string{"word123", "kettle 12344", "kettle", "e", "wooden kettle"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				_, err := f.Goods.ListGoods(b.Context(), domain.GoodsFilter{Search: query})
				require.NoError(b, err)
			}
		})
	}
}
