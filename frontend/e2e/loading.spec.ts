import { expect } from '@playwright/test'
import { callApi, createAccount, createSale } from './fixtures'
import { getButton, getHeading, test } from './pages'

test('opening a page that is not loaded yet while offline keeps the storefront', async ({ page, context }) => {
  await page.goto('/')
  await expect(getHeading(page, 'Flash sales')).toBeVisible()
  await context.setOffline(true)
  await page.getByRole('link', { name: 'Log in' }).click()
  await expect(page.getByText('That page did not load.')).toBeVisible()
  await expect(getHeading(page, 'Flash sales')).toBeVisible()

  await context.setOffline(false)
  await page
    .getByRole('alert')
    .filter({ hasText: 'That page did not load.' })
    .getByRole('button', { name: 'Try again' })
    .click()
  await expect(getButton(page, 'Log in')).toBeVisible()
})

test('the first load is compressed to under 120 KB, and index.html is revalidated', async ({ page, request }) => {
  const response = await page.goto('/')
  await expect(getHeading(page, 'Flash sales')).toBeVisible()
  const assetSizes = await page.evaluate(() =>
    (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
      .filter(({ name }) => name.includes('/assets/'))
      .map(({ encodedBodySize }) => encodedBodySize),
  )
  expect(Math.min(...assetSizes)).toBeGreaterThan(0)
  expect(assetSizes.reduce((sum, size) => sum + size)).toBeLessThan(120_000)

  const revalidated = await request.get('/', { headers: { 'If-None-Match': response?.headers().etag ?? '' } })
  expect(revalidated.status()).toBe(304)
})

test('the API docs fit a phone, and their purchase example works on a sale with two SKUs', async ({ page }) => {
  await page.goto('/docs#/buying/purchase')
  await expect(page.locator('meta[name=viewport]')).toHaveAttribute('content', /width=device-width/)
  await expect(page.getByText('to join its waiting room')).toBeVisible()
  const exampleBody: unknown = JSON.parse(await page.locator('#operations-buying-purchase textarea').inputValue())

  const skus = ['standard', 'travel'].map((code) => ({ code, price: 100 }))
  const items = skus.map(({ code }) => ({ sku: code, price: 50, stock: 1 }))
  const [sale, { accessToken }] = await Promise.all([createSale(0, { items }, { skus }), createAccount('buyer')])
  const { path } = await callApi<{ path: string }>('POST', `/sales/${sale.id}/path`, {}, accessToken)
  const result = await callApi('POST', `/sales/${sale.id}/seckill/${path}?wait=60`, exampleBody, accessToken)
  expect(result).toMatchObject({ status: 'won' })
})
