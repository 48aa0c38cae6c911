package presenter

import (
	"seckill/api"
	"seckill/internal/domain"
)

// NewGoods returns goods without a sale.
func NewGoods(goods *domain.Goods) api.Goods {
	return api.Goods{
		ID:               goods.ID.String(),
		Name:             goods.Name,
		Title:            goods.Title,
		Description:      goods.Description,
		ImageURL:         goods.ImageURL,
		Currency:         goods.Currency,
		CurrencyExponent: domain.GetCurrencyExponent(goods.Currency),
		Suspended:        goods.Suspended,
		Withdrawn:        goods.Withdrawn,
		Skus:             mapSlice(goods.SKUs, func(sku domain.SKU) api.Sku { return api.Sku(sku) }),
	}
}

// NewGoodsDetail returns goods with their current or next sale. sales holds that sale, or is empty.
func NewGoodsDetail(goods *domain.Goods, sales []domain.SaleSnapshot, now domain.Timestamp) api.Goods {
	detail := NewGoods(goods)
	if len(sales) > 0 {
		detail.Sale = new(NewSale(sales[0], now))
		detail.Sale.Goods.Description = "" // it would repeat detail.Description
	}
	return detail
}

// NewGoodsList returns a page of goods.
func NewGoodsList(page domain.Page[*domain.Goods]) api.GoodsList {
	return api.GoodsList{Items: mapSlice(page.Items, NewGoods), NextCursor: toNullableCursor(page.NextCursor)}
}
