import { expect, type Page } from '@playwright/test'
import { callApi, createAccount, createExternalUserToken, createSale, getRequiredEnv, password } from './fixtures'
import { getButton, getHeading, openWithSession, test } from './pages'

/** Replaces the token of each later request with one that the server rejects, as it does an expired one. */
async function expireToken(page: Page) {
  await page.route(/\/api\/v1\//, (route) => {
    const headers = route.request().headers()
    return route.continue({
      headers: headers.authorization ? { ...headers, authorization: 'Bearer expired' } : headers,
    })
  })
}

test('a shop token that expires during a visit leads back to the shop, not to a password form', async ({ page }) => {
  await page.goto(`/account#token=${await createExternalUserToken()}`)
  await expect(getHeading(page, 'No addresses yet')).toBeVisible()
  await expireToken(page)
  await page.getByRole('link', { name: 'My orders' }).click()
  await expect(getHeading(page, 'Log in')).toBeVisible()
  await page.reload()

  const returnUrl = encodeURIComponent(`${getRequiredEnv('SECKILL_URL')}/orders`)
  await expect(page.getByText('Your login from the shop has expired.')).toBeVisible()
  await expect(page.getByRole('link', { name: 'Log in at the shop' })).toHaveAttribute(
    'href',
    `${getRequiredEnv('SECKILL_TEST_OTHER_ORIGIN')}/shop?return=${returnUrl}`,
  )
  await expect(page.getByLabel('Password')).toHaveCount(0)
  await getButton(page, 'Log in with a password instead').click()
  await expect(page.getByLabel('Password')).toBeVisible()
})

test('a shop token that expires on a sale page is explained there', async ({ page }) => {
  const sale = await createSale(1)
  await page.goto(`/sales/${sale.id}#token=${await createExternalUserToken()}`)
  await expect(getButton(page, 'Buy now')).toBeVisible()
  await expireToken(page)
  await page.reload()
  await expect(page.getByText('Your login from the shop has expired.')).toBeVisible()
  await expect(page.getByRole('link', { name: 'Log in at the shop' })).toBeVisible()
})

test('a session that was ended elsewhere is explained', async ({ page }) => {
  const buyer = await createAccount('buyer')
  await openWithSession(page, buyer, '/account')
  await expect(getHeading(page, 'No addresses yet')).toBeVisible()
  await callApi('PUT', `/admin/users/${buyer.user.id}/password`, { password: `${password} 2` })
  await page.getByRole('link', { name: 'My orders' }).click()
  await expect(page.getByText('Your login has expired or was ended elsewhere')).toBeVisible()
  await expect(page.getByLabel('Password')).toBeVisible()
})

test('a rejected hand-over link keeps a valid session, and is explained without one', async ({ page }) => {
  await page.goto('/orders#token=expired')
  await expect(page.getByText('The shop’s login link did not work, or has expired.')).toBeVisible()

  await openWithSession(page, await createAccount('buyer'), '/orders#token=expired')
  await expect(page.getByText('your earlier login is still in use')).toBeVisible()
  await expect(getHeading(page, 'No orders here')).toBeVisible()
  await page.getByRole('link', { name: 'Account' }).click()
  await expect(getHeading(page, 'No addresses yet')).toBeVisible()
  await expect(page.getByText('your earlier login is still in use')).toHaveCount(0)
})
