import type { CurrencyUnit } from 'seckill-client'
import { formatMoney } from '@/format/money'

/** Formats the minimum and maximum price of `rows`, or one price if they are equal. */
export function formatPriceRange(rows: { price: number }[], unit: CurrencyUnit): string {
  const prices = rows.map((row) => row.price)
  return [...new Set([Math.min(...prices), Math.max(...prices)])].map((price) => formatMoney(price, unit)).join(' – ')
}
