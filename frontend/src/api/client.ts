import { createClient } from 'seckill-client'

const configuredOrigin = document.querySelector<HTMLMetaElement>('meta[name="seckill-api"]')?.content.trim()
export const apiOrigin = (configuredOrigin || location.origin).replace(/\/+$/, '')

// Queries and flows have their own retries, and report each failure to the page.
export const client = createClient({ origin: apiOrigin, maxRetries: 0 })
