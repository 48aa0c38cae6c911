import { expect, type Page, type Route } from '@playwright/test'
import type { ManagedSale } from '../../sdk/typescript/src/schema.gen'
import {
  callApi,
  createAccount,
  createExternalUserToken,
  createSale,
  getRequiredEnv,
  getTimestampAfter,
  listSaleOrders,
} from './fixtures'
import { getButton, getHeading, openWithSession, test } from './pages'

// With a limit of 2, a duplicate purchase would create a second order.
const limitOfTwo = { limitPerBuyer: 2 }

async function expireTokenAtPurchase(page: Page) {
  await page.route(
    '**/seckill/*',
    (route) => route.continue({ headers: { ...route.request().headers(), authorization: 'Bearer expired' } }),
    { times: 1 },
  )
}

async function expectSingleOrder(page: Page, sale: ManagedSale) {
  await expect(getHeading(page, 'You got it!')).toBeVisible()
  expect(await listSaleOrders(sale.id)).toHaveLength(1)
}

test('of two concurrent purchases of the last unit, one wins and the other shows the sold-out error', async ({
  page,
  otherPage,
}) => {
  const sale = await createSale(1)
  const buyerPages = [page, otherPage]
  // Both purchase requests are intercepted, and continued together.
  const interceptedRoutes: Route[] = []
  for (const buyerPage of buyerPages) {
    await buyerPage.route('**/seckill/*', async (route) => {
      interceptedRoutes.push(route)
      if (interceptedRoutes.length === buyerPages.length) {
        await Promise.all(interceptedRoutes.map((intercepted) => intercepted.continue()))
      }
    })
    await buyerPage.goto(`/sales/${sale.id}#token=${await createExternalUserToken()}`)
    await expect(getButton(buyerPage, 'Buy now')).toBeVisible()
  }
  await Promise.all(buyerPages.map((buyerPage) => getButton(buyerPage, 'Buy now').click()))
  const outcomes = await Promise.all(
    buyerPages.map((buyerPage) =>
      getHeading(buyerPage, 'You got it!')
        .or(buyerPage.getByText(/every unit/i))
        .innerText(),
    ),
  )
  expect(outcomes.sort()).toEqual([expect.stringMatching(/every unit is taken/i), 'You got it!'])
  expect(await listSaleOrders(sale.id)).toHaveLength(1)
})

test('a reload while queued resumes polling the same attempt', async ({ page }) => {
  const sale = await createSale(5, limitOfTwo)
  await page.goto(`/sales/${sale.id}#token=${await createExternalUserToken()}`)
  await expect(getButton(page, 'Buy now')).toBeVisible()
  const workerPid = Number(getRequiredEnv('SECKILL_TEST_WORKER_PID'))
  process.kill(workerPid, 'SIGSTOP')
  try {
    await getButton(page, 'Buy now').click()
    await expect(getHeading(page, 'You are in line')).toBeVisible()
    await page.reload()
    await expect(getHeading(page, 'You are in line')).toBeVisible()
  } finally {
    process.kill(workerPid, 'SIGCONT')
  }
  await expectSingleOrder(page, sale)
})

test('a double click and a dropped response create one order', async ({ page }) => {
  const sale = await createSale(5, limitOfTwo)
  await page.route(
    '**/seckill/*',
    async (route) => {
      await route.fetch()
      await route.abort()
    },
    { times: 1 },
  )
  await page.goto(`/sales/${sale.id}#token=${await createExternalUserToken()}`)
  await getButton(page, 'Buy now').dblclick()
  await expectSingleOrder(page, sale)
})

test('a rejected access token is refreshed during a purchase', async ({ page }) => {
  const [sale, buyer] = await Promise.all([createSale(5, limitOfTwo), createAccount('buyer')])
  await expireTokenAtPurchase(page)
  await openWithSession(page, buyer, `/sales/${sale.id}`)
  const refreshResponsePromise = page.waitForResponse('**/auth/refresh')
  await getButton(page, 'Buy now').click()
  const refreshResponse = await refreshResponsePromise
  expect(refreshResponse.ok()).toBe(true)
  await expectSingleOrder(page, sale)
})

test('a purchase interrupted by an expired external token resumes with a new token', async ({ page }) => {
  const sale = await createSale(5, limitOfTwo)
  await expireTokenAtPurchase(page)
  await page.goto(`/sales/${sale.id}#token=${await createExternalUserToken('returning')}`)
  await getButton(page, 'Buy now').click()
  await expect(page.getByRole('link', { name: 'Log in to buy' })).toBeVisible()
  await page.goto('/favicon.svg')
  await page.goto(`/sales/${sale.id}#token=${await createExternalUserToken('returning')}`)
  await expectSingleOrder(page, sale)
})

test('the next request is delayed by Retry-After and pollAfterMs', async ({ page }) => {
  const sale = await createSale(5, limitOfTwo)
  const requestTimes: number[] = []
  await page.route(/\/seckill\/|\/result/, async (route) => {
    requestTimes.push(performance.now())
    if (requestTimes.length === 1) return route.fulfill({ status: 503, headers: { 'Retry-After': '2' } })
    if (requestTimes.length > 2) return route.continue()
    const response = await route.fetch()
    return route.fulfill({ response, json: { ...(await response.json()), status: 'queued', pollAfterMs: 1500 } })
  })
  await page.goto(`/sales/${sale.id}#token=${await createExternalUserToken()}`)
  await getButton(page, 'Buy now').click()
  await expectSingleOrder(page, sale)
  expect(requestTimes[1] - requestTimes[0]).toBeGreaterThanOrEqual(2000)
  expect(requestTimes[2] - requestTimes[1]).toBeGreaterThanOrEqual(1500)
})

test('a waiting room runs a verifiable lottery and admits the next buyer when a unit is released', async ({
  page,
  otherPage,
}) => {
  const sale = await createSale(1, { admission: 'queue', turnSeconds: 600, startsAt: getTimestampAfter(3600) })
  for (const buyer of [page, otherPage]) {
    await buyer.goto(`/sales/${sale.id}#token=${await createExternalUserToken()}`)
    await buyer.getByRole('link', { name: 'Enter the waiting room' }).click()
    await expect(getHeading(buyer, 'You are in the draw')).toBeVisible()
    await expect(buyer.getByText(sale.queue?.seedHash ?? 'no hash')).toBeVisible()
  }
  await callApi('PATCH', `/admin/sales/${sale.id}`, { startsAt: getTimestampAfter(1) })
  for (const buyer of [page, otherPage]) {
    await buyer.reload()
    await expect(buyer.getByText('The seed matches its fingerprint.')).toBeVisible()
    await expect(buyer.getByText('checked on this device')).toBeVisible()
    await expect(buyer.getByText('The published list has your draw at your rank')).toBeVisible()
  }

  const admittedPage = await Promise.any(
    [page, otherPage].map((buyer) =>
      getHeading(buyer, 'It is your turn')
        .waitFor()
        .then(() => buyer),
    ),
  )
  const waitingPage = admittedPage === page ? otherPage : page
  await expect(getHeading(waitingPage, 'Your place in line')).toBeVisible()
  await getButton(admittedPage, 'Buy now').click()
  await expectSingleOrder(admittedPage, sale)
  await expect(waitingPage.getByText('Every unit is taken for now.')).toBeVisible()
  const [order] = await listSaleOrders(sale.id)
  await callApi('POST', `/admin/orders/${order.id}/cancel`)
  await getButton(waitingPage, 'Buy now').click()
  await expect(getHeading(waitingPage, 'You got it!')).toBeVisible()

  await admittedPage.evaluate((key) => localStorage.setItem(key, 'ab'.repeat(32)), `seckill.seedHash.${sale.id}`)
  await admittedPage.reload()
  await expect(admittedPage.getByRole('alert')).toHaveText(
    'The seed does not match the fingerprint that was published.',
  )
  await getButton(admittedPage, 'Join again at the back').click()
  await expect(getHeading(admittedPage, 'Your place in line')).toBeVisible()
})
