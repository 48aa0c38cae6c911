import { expect } from '@playwright/test'
import type { Goods, ManagedSale } from '../../sdk/typescript/src/schema.gen'
import { callApi, createAccount, createSale, getTimestampAfter } from './fixtures'
import { getButton, openWithSession, test } from './pages'

test.use({ viewport: { width: 1280, height: 900 } })

test('a stale goods form explains the 412 and keeps the other editor’s change', async ({ page }) => {
  const { goods } = await createSale(1)
  const route = `/admin/goods/${goods.id}`
  await openWithSession(page, await createAccount('admin'), `/console/goods/${goods.id}`)
  await page.getByLabel('Subtitle').fill('Second editor')
  await callApi('PATCH', route, { name: 'First editor' })

  // The refetch on window focus must not replace the ETag of the values in the form.
  const refetch = page.waitForResponse(`**/api/v1${route}`)
  await page.evaluate(() => window.dispatchEvent(new Event('visibilitychange')))
  await refetch
  await getButton(page, 'Save').click()
  await expect(page.getByText('Someone else changed this')).toBeVisible()
  expect(await callApi<Goods>('GET', route)).toMatchObject({ name: 'First editor' })

  await page.reload()
  await page.getByLabel('Subtitle').fill('Second editor')
  await getButton(page, 'Save').click()
  await expect.poll(() => callApi('GET', route)).toMatchObject({ name: 'First editor', title: 'Second editor' })
})

test('a stale sale form explains the 412 in Chinese', async ({ page }) => {
  const { id } = await createSale(1)
  await page.addInitScript(() => localStorage.setItem('seckill.language', 'zh-CN'))
  await openWithSession(page, await createAccount('admin'), `/console/sales/${id}/edit`)
  await page.locator('[name=limitPerBuyer]').fill('2')
  await callApi('PATCH', `/admin/sales/${id}`, { limitPerBuyer: 5 })
  await getButton(page, '保存').click()
  await expect(page.getByText('其他人已修改')).toBeVisible()
})

test('a retry of a create request keeps its Idempotency-Key until the body changes', async ({ page }) => {
  const keys: string[] = []
  await openWithSession(page, await createAccount('admin'), '/console/goods/new')
  await page.route('**/api/v1/admin/goods', (route) => {
    keys.push(route.request().headers()['idempotency-key'])
    return route.abort()
  })
  await page.getByLabel('SKU code').fill('white')
  await page.getByLabel('List price (CNY)').fill('1')
  for (const [index, name] of ['Kettle', 'Kettle', 'Lamp'].entries()) {
    await page.getByLabel('Name', { exact: true }).fill(name)
    await getButton(page, 'Save').click()
    await expect.poll(() => keys.length).toBe(index + 1)
  }
  expect(keys[1]).toBe(keys[0])
  expect(keys[2]).not.toBe(keys[0])
})

test('a merchant sees why they cannot resume a sale, and that an edit needs review', async ({ page }) => {
  const merchant = await createAccount('merchant')
  const goodsInput = { name: 'Teapot', currency: 'JPY', skus: [{ code: 'white', price: 1500 }] }
  const goods = await callApi<Goods>('POST', '/admin/goods', goodsInput, merchant.accessToken)
  const { id } = await callApi<ManagedSale>('POST', '/admin/sales', {
    goodsId: goods.id,
    startsAt: getTimestampAfter(-1),
    items: [{ sku: 'white', price: 900, stock: 1 }],
  })
  await callApi('POST', `/admin/sales/${id}/pause`)

  await openWithSession(page, merchant, `/console/sales/${id}`)
  await expect(page.getByText('only an admin can resume it')).toBeVisible()
  await expect(getButton(page, 'Resume')).toBeHidden()
  await expect(page.getByText('¥900')).toBeVisible()
  await page.getByRole('link', { name: 'Edit' }).click()
  await expect(page.getByLabel('Payment instructions')).toBeDisabled()
  await page.goto(`/console/goods/${goods.id}`)
  await expect(page.getByText('until an admin approves them again')).toBeVisible()
})
