import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

export function onPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync)
}

/** An installed Chromium, Chrome or Edge. CHROME_PATH names one that is somewhere else. */
export function findChromium(): string | undefined {
  return [
    process.env.CHROME_PATH,
    ...['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'].map(onPath),
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    `${process.env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
    `${process.env['ProgramFiles(x86)']}\\Microsoft\\Edge\\Application\\msedge.exe`,
  ].find((path) => path && existsSync(path))
}
