package api_test

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

// exportOrders returns the rows of the CSV export for query, each keyed by column name.
func exportOrders(t *testing.T, staff testenv.Client, query string) (rows []map[string]string) {
	t.Helper()
	response := staff.Get("/admin/orders/export?" + query).RequireStatus(http.StatusOK)
	content, hasBOM := bytes.CutPrefix(response.Body, []byte("\xEF\xBB\xBF"))
	require.True(t, hasBOM, "the export must start with the byte-order mark, which Excel requires")
	records, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	require.NoError(t, err)
	require.NotEmpty(t, records)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestOrderExport(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)

	f.runParallel("preserves Chinese text and escapes formulas", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		address := api.Address{
			Recipient: "=1+1", Phone: "+8613800000003", Region: "上海市", Street: `示例路 1 号, "后门"`, PostalCode: "012000",
		}
		order.buyer.Put("/orders/"+order.ID+"/address", address).RequireStatus(http.StatusOK)
		order.recordPayment("wx-1")

		rows := exportOrders(t, f.Admin, "saleId="+order.SaleID)
		require.Len(t, rows, 1)
		assert.Subset(t, rows[0], map[string]string{
			"orderId": order.ID, "saleId": "'" + order.SaleID, "status": "paid", "amount": "99.00", "paymentReference": "wx-1",
			"recipient": "'=1+1", "phone": "'+8613800000003", "region": "上海市", "street": address.Street, "postalCode": "'012000",
		})
		assert.Empty(t, exportOrders(t, f.Admin, "status=unpaid&saleId="+order.SaleID))
	})

	f.runParallel("formats amounts with the decimals of the currency", func(t *testing.T, f apiFixture) {
		for currency, expected := range map[string]string{"JPY": "9900", "KWD": "9.900", "IDR": "99.00"} {
			goods := createGoods(f.Admin, JSON{"currency": currency})
			order := f.buyLastUnit(JSON{"goodsId": goods.ID})
			assert.Equal(t, expected, exportOrders(t, f.Admin, "saleId="+order.SaleID)[0]["amount"], currency)
		}
	})

	f.runParallel("invalid filter returns a problem and no attachment", func(t *testing.T, f apiFixture) {
		response := f.Admin.Get("/admin/orders/export?status=lost")
		response.RequireProblem(api.ProblemCodeInvalidRequest)
		assert.Empty(t, response.Header.Get("Content-Disposition"))
	})
}
