import envPaths from 'env-paths'

export function defaultDataDir(): string {
  return process.env.SWITCHBOARD_DATA || envPaths('switchboard', { suffix: '' }).data
}
