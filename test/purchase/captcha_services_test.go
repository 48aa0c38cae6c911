//go:build services

package purchase_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/width"

	"seckill/api"
	"seckill/internal/repo/redisstore"
	"seckill/internal/testenv"
)

func TestCaptcha_FullWidthAnswerIssuesOneTokenOnAnyNode(t *testing.T) {
	t.Parallel()
	nodeA, nodeB := sharedDeployment.GetNodes(t)
	buyer := nodeA.CreateBuyers(1)[0]
	earlierSale := nodeA.CreateSale(1, nil)
	buyUnit(t, buyer, earlierSale.ID)
	sale := nodeA.CreateSale(1, JSON{"captcha": true})
	route := "/sales/" + sale.ID
	answerReader, err := redisstore.OpenCaptchaAnswerReader(t.Context(), sharedDeployment.Stores.Redis, nil)
	require.NoError(t, err)
	defer answerReader.Close()
	buyer.Post(route+"/captcha", nil).RequireStatus(http.StatusOK)
	answer, err := answerReader.ReadAnswer(t.Context(), sale.ID, listSaleOrders(nodeA, earlierSale.ID)[0].BuyerID)
	require.NoError(t, err)

	fullWidthAnswer := JSON{"captcha": " " + width.Widen.String(answer)}
	response := nodeB.WithToken(buyer.Token).Post(route+"/path", fullWidthAnswer).RequireStatus(http.StatusOK)

	buyer.Post(route+"/path", JSON{"captcha": answer}).RequireProblem(api.ProblemCodeCaptchaExpired)
	decodeAccepted(buyer.Post(route+"/seckill/"+testenv.DecodeJSON[api.PurchaseToken](response).Path, nil))
}
