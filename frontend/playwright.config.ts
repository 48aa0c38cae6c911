import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { defineConfig } from '@playwright/test'

function findChromium(): string {
  const directories = (process.env.PATH ?? '').split(delimiter)
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    directories.map((directory) => join(directory, name)),
  )
  const executablePath = process.env.SECKILL_TEST_CHROMIUM ?? candidates.find((path) => existsSync(path))
  if (!executablePath) throw new Error('Chromium is not on PATH. Install it, or set SECKILL_TEST_CHROMIUM to its path.')
  return executablePath
}

export default defineConfig({
  testDir: 'e2e',
  // The specs share one server, and purchase.spec.ts suspends its worker process.
  workers: 1,
  // A test that passes only on its retry is listed as flaky in the report.
  retries: 1,
  forbidOnly: true,
  reporter: 'list',
  timeout: 300_000,
  expect: { timeout: 45_000 },
  use: {
    baseURL: process.env.SECKILL_URL,
    actionTimeout: 45_000,
    locale: 'en-US',
    timezoneId: 'Asia/Shanghai',
    viewport: { width: 390, height: 844 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] },
  },
})
