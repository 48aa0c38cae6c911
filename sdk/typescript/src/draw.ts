import type { SeckillClient } from './client.ts'
import { unwrapResponse } from './http.ts'

const neighborCount = 10
// The shortest form in which the list holds a lottery hash.
const minDrawLength = 27

/**
 * Returns the lottery hash of `buyerId` as a fraction of its range, which estimates the buyer's relative rank. Returns 0
 * where Web Crypto is unavailable, as over plain HTTP and in React Native.
 */
export async function computeDrawFraction(seed: string, buyerId: string): Promise<number> {
  const subtle = globalThis.crypto?.subtle
  if (!subtle) return 0
  const seedBytes = Uint8Array.from(seed.match(/../g) ?? [], (hexByte) => parseInt(hexByte, 16))
  const key = await subtle.importKey('raw', seedBytes, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign'])
  const hash = await subtle.sign('HMAC', key, new TextEncoder().encode(buyerId))
  return new DataView(hash).getUint32(0) / 2 ** 32
}

/** Reports whether the published draw of sale `saleId` has `draw` at `rank`, and ascends in the entries around it. */
export async function verifyPublishedDraw(client: SeckillClient, saleId: string, rank: number, draw: string) {
  const firstRank = Math.max(1, rank - neighborCount)
  const query = { cursor: firstRank > 1 ? String(firstRank - 1) : undefined, limit: 2 * neighborCount + 1 }
  const params = { path: { id: saleId }, query }
  const { items } = await unwrapResponse(client.publicApi.GET('/sales/{id}/queue/draw', { params }))
  const prefixes = items.map((entry) => entry.draw.slice(0, minDrawLength))
  const isConsecutive = items.every((entry, index) => entry.rank === firstRank + index)
  const isAscending = prefixes.every((prefix, index) => (prefixes[index - 1] ?? '') <= prefix)
  const listedDraw = items[rank - firstRank]?.draw ?? ''
  return isConsecutive && isAscending && listedDraw.length >= minDrawLength && draw.startsWith(listedDraw)
}
