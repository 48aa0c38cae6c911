import { expect, type Page } from '@playwright/test'
import { callApi, createSale, getTimestampAfter, listSaleOrders } from './fixtures'
import { getButton, getHeading, openSale, submitDialog, test } from './pages'

const waitingRoom = { admission: 'queue', turnSeconds: 600 } as const

async function setVisibility(page: Page, visibilityState: DocumentVisibilityState) {
  await page.evaluate((value) => {
    Object.defineProperty(document, 'visibilityState', { value, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }, visibilityState)
}

test('a used admission is explained, and a cancellation offers a rejoin', async ({ page }) => {
  const sale = await createSale(5, { ...waitingRoom, limitPerBuyer: 2 })
  await openSale(page, sale)
  await expect(page.getByText('Your turn is good for one order')).toBeVisible()
  await page.getByRole('link', { name: 'Enter the waiting room' }).click()
  await getButton(page, 'Buy now').click()
  await expect(getHeading(page, 'You got it!')).toBeVisible()
  await page.getByRole('link', { name: 'Go back' }).click()
  await expect(page.getByText('You have used your turn')).toBeVisible()
  await expect(page.getByRole('link', { name: 'Enter the waiting room' })).toBeHidden()
  const [order] = await listSaleOrders(sale.id)
  await callApi('POST', `/admin/orders/${order.id}/cancel`)
  await getButton(page, 'Join again at the back').click()
  await expect(page.getByText('Your turn ends in')).toBeVisible()
  await expect(getButton(page, 'Buy now')).toBeVisible()
})

test('a hidden page requests no status until it is visible', async ({ page }) => {
  const sale = await createSale(5, waitingRoom)
  await openSale(page, sale, '/line')
  await expect(getHeading(page, 'It is your turn')).toBeVisible()
  await page.clock.install()
  await setVisibility(page, 'hidden')
  const statusUrls: string[] = []
  page.on('request', (request) => request.url().endsWith('/queue') && statusUrls.push(request.url()))
  await page.clock.runFor(20_000)
  expect(statusUrls).toEqual([])
  await setVisibility(page, 'visible')
  await expect.poll(() => statusUrls.length).toBeGreaterThan(0)
})

test('a wrong-answer message ends with the admission', async ({ page }) => {
  const sale = await createSale(5, { ...waitingRoom, captcha: true })
  await openSale(page, sale, '/line')
  await getButton(page, 'Buy now').click()
  await expect(page.getByAltText('A sum to solve')).toBeVisible()
  await page.keyboard.type('99999\n')
  await expect(page.getByRole('alert')).toContainText('That answer was wrong.')
  await page.route('**/queue', async (route) => {
    const response = await route.fetch()
    await route.fulfill({ response, json: { ...(await response.json()), state: 'missed' } })
  })
  await expect(getHeading(page, 'Your turn has passed')).toBeVisible()
  await expect(page.getByRole('alert')).toBeHidden()
})

test('the sale page shows the admission at the start, and a missed buyer joins again', async ({ page }) => {
  const sale = await createSale(5, { admission: 'queue', turnSeconds: 10, startsAt: getTimestampAfter(3600) })
  await openSale(page, sale, '/line')
  await expect(getHeading(page, 'You are in the draw')).toBeVisible()
  await page.getByRole('link', { name: 'Go back' }).click()
  await expect(page.getByRole('link', { name: 'Open the waiting room' })).toBeVisible()
  await callApi('PATCH', `/admin/sales/${sale.id}`, { startsAt: getTimestampAfter(1) })
  await expect(page.getByText('Your turn ends in')).toBeVisible()
  await expect(page.getByText('Your turn has passed')).toBeVisible()
  await getButton(page, 'Join again at the back').click()
  await expect(page.getByText('Your turn ends in')).toBeVisible()
})

test('a buyer leaves the waiting room', async ({ page }) => {
  const sale = await createSale(5, { ...waitingRoom, startsAt: getTimestampAfter(3600) })
  await openSale(page, sale, '/line')
  await submitDialog(page, 'Leave the waiting room')
  await expect(getButton(page, 'Enter the waiting room')).toBeVisible()
  await page.getByRole('link', { name: 'Go back' }).click()
  await expect(page.getByRole('link', { name: 'Enter the waiting room' })).toBeVisible()
})

test('a buyer far back follows the progress, and is notified on a hidden page', async ({ page }) => {
  const sale = await createSale(5, waitingRoom)
  const status = { state: 'waiting', buyerId: 'b', rank: 5000, checkAtRank: 4800, remaining: 5, pollAfterMs: 100 }
  const progress = { admittedRank: 1000, remaining: 5, status: 'open', pollAfterMs: 100, ranksPerMinute: 1000 }
  let statusRequestCount = 0
  await page.route('**/queue', (route) => {
    statusRequestCount++
    return route.fulfill({ json: status })
  })
  await page.route('**/queue/progress', (route) => route.fulfill({ json: progress }))
  await page.addInitScript(() => {
    class FakeNotification {
      static permission = 'default'
      static requestPermission = async () => 'granted'
      close = () => undefined
      constructor(_: string, options?: NotificationOptions) {
        if (options?.body) document.body.dataset.notification = options.body
      }
    }
    Object.assign(window, { Notification: FakeNotification })
  })
  await openSale(page, sale, '/line')
  await expect(page.getByText('4,000', { exact: true }).first()).toBeVisible()
  await expect(page.getByText('you are unlikely to get one')).toBeVisible()
  Object.assign(progress, { admittedRank: 3000, remaining: 900 })
  await expect(page.getByText('Estimated wait: about 2 minutes.')).toBeVisible()

  await getButton(page, 'Notify me').click()
  await expect(page.getByText('you will be notified')).toBeVisible()
  await setVisibility(page, 'hidden')
  progress.admittedRank = 4800
  await expect(page.locator('body')).toHaveAttribute('data-notification', /Your turn is near/)
  expect(statusRequestCount).toBe(1)
})
