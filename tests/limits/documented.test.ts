import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { teamSchema } from '../../agents/domain/team.ts'
import { PACKAGE_ROOT } from '../../main/paths.ts'

const read = (path) => readFileSync(join(PACKAGE_ROOT, path), 'utf8')
const UNITS = { MiB: 2 ** 20, Mi: 2 ** 20, MB: 1e6, GB: 1e9, s: 1000 }
const rows = read('docs/limits-and-security.md')
  .split('\n')
  .map((line) => line.split('|').map((cell) => cell.trim()))

function documented(limit) {
  const [figure, unit] = rows.find((row) => row[1] === limit)[2].split(' ')
  return Number(figure.replace(/[$,]/g, '')) * (UNITS[unit] ?? 1)
}

/** Most constants are private to their files, so they are read from the source: a product of numbers and powers. */
function coded(file, name) {
  const [, written] = new RegExp(`const ${name} = (.+)`).exec(read(file))
  const factors = written
    .replaceAll('_', '')
    .split(' * ')
    .map((factor) => factor.split(' ** ').map(Number))
  return factors.reduce((product, [base, power = 1]) => product * base ** power, 1)
}

test.each([
  ['A prompt', 'agents/runs.ts', 'MAX_PROMPT_CHARS'],
  ['A file', 'agents/domain/files.ts', 'MAX_FILE_BYTES'],
  ['A team file', 'agents/teams/team-text.ts', 'MAX_TEAM_BYTES'],
  ['Its words, signs and lines', 'agents/teams/parse-team.ts', 'MAX_TOKENS'],
  ['Its aliases', 'agents/teams/parse-team.ts', 'MAX_ALIASES'],
  ['Values in any JSON from outside', 'agents/net/json-bounds.ts', 'MAX_JSON_VALUES'],
  ['Its nesting', 'agents/net/json-bounds.ts', 'MAX_JSON_DEPTH'],
  ['Nesting in a request', 'main/server/a2a/request-body.ts', 'MAX_DEPTH'],
  ["A model's output", 'agents/models/paid-call.ts', 'MAX_OUTPUT_BYTES'],
  ["A model's whole stream", 'agents/models/transport.ts', 'MAX_STREAM_CHARS'],
  ["A model's silence", 'agents/models/transport.ts', 'SILENCE_MS'],
  ['A remote reply or event', 'agents/net/capped.ts', 'MAX_MESSAGE_BYTES'],
  ['All that a remote task streams', 'agents/remote/line.ts', 'MAX_TASK_BYTES'],
  ['A card', 'agents/remote/find-card.ts', 'MAX_CARD_BYTES'],
  ["Memory of a skill's process", 'agents/skills/watchdog.ts', 'MAX_MEMORY_BYTES'],
  ["A module's output", 'agents/skills/module-call.ts', 'MAX_OUTPUT_CHARACTERS'],
  ['Rows of a query', 'agents/skills/run-query.ts', 'MAX_ROWS'],
  ['A CSV file', 'agents/skills/csv-sheet.ts', 'MAX_CSV_BYTES'],
  ["An MCP server's answer", 'agents/net/capped.ts', 'MAX_MESSAGE_BYTES'],
  ['A fetched page or search answer', 'agents/net/web.ts', 'MAX_BODY_BYTES'],
  ['A request', 'agents/net/capped.ts', 'MAX_MESSAGE_BYTES'],
  ["A caller's open requests", 'agents/serving/callers.ts', 'MAX_IN_FLIGHT'],
  ['Their bodies and unread replies', 'agents/serving/callers.ts', 'MAX_LOAD_BYTES'],
  ['Connections that have asked nothing', 'main/server/start-server.ts', 'MAX_SILENT_SOCKETS'],
])('"%s" is documented as it is in the code', (limit, file, name) => expect(documented(limit)).toBe(coded(file, name)))

test("a run's default limits are documented as they are in the schema", () => {
  for (const [name, value] of Object.entries(teamSchema.parse({ switchboard: 1, name: 'A' }).limits)) {
    const [, limit] = rows.find((row) => row[3]?.startsWith(`\`limits.${name}\``))
    expect(documented(limit)).toBe(name === 'seconds' ? value * 1000 : value)
  }
})
