import { expect } from '@playwright/test'
import { createExternalUserToken, createSale, getRequiredEnv, listSaleOrders, readCaptchaAnswer } from './fixtures'
import { getButton, test } from './pages'

test('the React example buys through a waiting room and a captcha, with CORS', async ({ page }) => {
  const sale = await createSale(5, { admission: 'queue', turnSeconds: 600, captcha: true })
  const exampleUrl = `${getRequiredEnv('SECKILL_TEST_OTHER_ORIGIN')}/react`
  await page.goto(`${exampleUrl}/?sale=${sale.id}#token=${await createExternalUserToken()}`)
  await getButton(page, 'Enter the waiting room').click()
  await page.getByRole('radio', { name: 'White' }).check()
  await getButton(page, 'Buy').click()
  await expect(page.getByAltText('A sum to solve')).toBeVisible()
  await page.keyboard.type(`${await readCaptchaAnswer(sale.id)}\n`)
  await expect(page.getByRole('heading', { name: 'You got it!' })).toBeVisible()
  expect(await listSaleOrders(sale.id)).toHaveLength(1)
})
