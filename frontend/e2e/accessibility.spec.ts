import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Page } from '@playwright/test'
import { createAccount, createSale, getTimestampAfter, purchaseViaApi } from './fixtures'
import { getButton, getHeading, openWithSession, test } from './pages'

async function expectNoSeriousViolation(page: Page, name: string) {
  await expect(page.getByRole('status', { name: 'Loading…' })).toHaveCount(0)
  // Colours are measured at the end of every transition.
  await page.evaluate(() => {
    const finiteAnimations = document
      .getAnimations()
      .filter(({ effect }) => effect?.getTiming().iterations !== Infinity)
    for (const animation of finiteAnimations) animation.finish()
  })
  const { violations } = await new AxeBuilder({ page }).analyze()
  const findings = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))
  expect.soft(findings, name).toEqual([])
}

async function openAndAuditPage(page: Page, path: string) {
  await page.goto(path)
  await expect(page.locator('main').getByRole('heading').first()).toBeVisible()
  await expectNoSeriousViolation(page, path)
}

test('axe finds no serious violation on any storefront page', async ({ page }) => {
  const items = [
    { sku: 'white', price: 9900, stock: 5 },
    { sku: 'black', price: 9900, stock: 0 },
  ]
  const [buyer, sale, captchaSale, upcomingQueueSale, openQueueSale] = await Promise.all([
    createAccount('buyer'),
    createSale(1),
    createSale(0, { captcha: true, items, limitPerBuyer: 2 }),
    createSale(5, { admission: 'queue', startsAt: getTimestampAfter(3600) }),
    createSale(5, { admission: 'queue' }),
  ])
  const orderId = await purchaseViaApi(buyer.accessToken, sale.id)
  for (const path of ['/', '/login', '/login?handover=expired', '/sign-up', '/missing']) {
    await openAndAuditPage(page, path)
  }

  await openWithSession(page, buyer, '/favicon.svg')
  const waitingRoomPaths = [upcomingQueueSale, openQueueSale].map(({ id }) => `/sales/${id}/line`)
  for (const path of [`/sales/${sale.id}`, ...waitingRoomPaths, '/orders', `/orders/${orderId}`, '/account']) {
    await openAndAuditPage(page, path)
  }
  await getButton(page, 'Add an address').click()
  await getButton(page, 'Save').click()
  await expect(page.getByRole('alert')).toBeVisible()
  await expectNoSeriousViolation(page, 'address dialog with an error')

  await openAndAuditPage(page, `/sales/${captchaSale.id}`)
  await getButton(page, 'Buy now').click()
  await expect(page.getByAltText('A sum to solve')).toBeVisible()
  await expectNoSeriousViolation(page, 'captcha')

  await page.goto(`/sales/${(await createSale(1)).id}`)
  await getButton(page, 'Buy now').click()
  await expect(getHeading(page, 'You got it!')).toBeVisible()
  await expectNoSeriousViolation(page, 'won purchase')
})
