import { join } from 'node:path'
import { defineConfig } from '@playwright/test'
import { outDir } from './scripts/out-dir.js'

export default defineConfig({
  testDir: 'tests',
  // Most journeys reach into the main process, which the packaged app's fuses forbid.
  testMatch:
    process.env.SWITCHBOARD_TEST_HOST === 'packaged'
      ? ['package/*.spec.ts', 'window/{main-journey,invoice-desk,builtin}.spec.ts']
      : 'window/*.spec.ts',
  // Playwright empties this folder, so each build has its own.
  outputDir: process.env.SWITCHBOARD_OUT ? join(outDir, 'test-results') : 'test-results',
  // Windows on one display would take the focus and the clipboard from each other.
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
