import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import type { App } from './fixtures.ts'

export const DESK = `# The front desk
switchboard: 1
name: Desk
entry: manager # takes the prompt
agents:
  manager:
    model: none
    connections:
      - { to: greeter, use: Greetings }
  # Costs nothing
  greeter:
    model: none
    skills:
      - id: greet
        patterns: ["greet {name}"]
        reply: "Hello, {{name}}"
`

/** A team file of the user's own, in a folder that goes when the test ends. */
export function teamFile(app: App, text = DESK, name = 'team.yaml') {
  const folder = join(app.dataDir, 'mine')
  const path = join(folder, name)
  mkdirSync(folder, { recursive: true })
  const write = (next: string) => writeFileSync(path, next)
  const read = () => readFileSync(path, 'utf8')
  write(text)
  return { folder, path, write, read, doc: () => parse(read()) }
}
