import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { curlOf } from '../../agents/domain/curl.ts'
import { scratchDir } from '../support/desk.ts'

const SERVED = 'http://127.0.0.1:1'
const OUTWARD = { kind: 'request', from: 'manager', to: 'far' }

/** What a real shell hands to curl, for which a function that prints it stands in. */
function shellGives(command) {
  const script = `curl() { printf '%s\\0' "$@"; printf 'INPUT'; cat; }\n${command} ${command.startsWith('printf') ? '' : '</dev/null'}`
  const printed = execFileSync('sh', {
    input: script,
    cwd: scratchDir(),
    env: { ...process.env, TOKEN: 'the token' },
  }).toString()
  const [args, input] = printed.split('\0INPUT')
  return { args: args.split('\0'), input }
}

const crossing = (body, carriage = {}, row = OUTWARD) => ({
  row,
  body: JSON.stringify(body),
  carriage: { binding: 'JSONRPC', dialect: '1.0', verb: 'POST', url: `${SERVED}/far`, ...carriage },
})

test.skipIf(process.platform === 'win32')('any body reaches curl as it was, with no control character to paste', () => {
  const unit = fc.constantFrom(
    "'",
    '"',
    '$(echo x)',
    '`',
    '\\',
    '%s',
    '\n',
    '\0',
    '\x1b',
    '\x85',
    '@',
    '-',
    'é',
    '1',
    ' ',
  )
  const property = fc.property(fc.string({ unit, minLength: 1 }), (text) => {
    const command = curlOf(crossing(text), SERVED)
    const { args, input } = shellGives(command)
    expect(args.at(-2) === '--data-raw' ? args.at(-1) : input).toBe(text)
    expect(command.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u)
  })
  fc.assert(property, { seed: 3, numRuns: 50, examples: [['long '.repeat(50_000)], ["it's $HOME"]] })
})

test.skipIf(process.platform === 'win32')('credentials become $TOKEN, and other headers stay text', () => {
  const headers = { authorization: '[removed]', 'x-note': "$(echo x) it's", host: 'far', '@file': 'x' }
  const { args } = shellGives(
    curlOf(crossing(null, { verb: 'GET', url: `${SERVED}/far?key=%5Bremoved%5D&a=$b`, headers }), SERVED),
  )
  expect(args.slice(2)).toEqual([
    'GET',
    `${SERVED}/far?key=the token&a=$b`,
    '-H',
    'authorization: Bearer the token',
    '-H',
    "x-note: $(echo x) it's",
  ])
})

test('a local request and a caller’s are aimed at the served address', () => {
  const body = JSON.stringify({ params: { message: { contextId: 'owners', parts: [] } } })
  const local = curlOf({ row: { ...OUTWARD, to: 'writer' }, body }, SERVED)
  expect(local).toContain(`'${SERVED}/agents/writer/a2a'`)
  expect(local).toContain('Bearer $TOKEN')
  expect(local).not.toContain('owners')
  const called = crossing({}, { url: 'http://127.0.0.1:2/a2a' }, { ...OUTWARD, from: 'caller:ada' })
  expect(curlOf(called, SERVED)).toContain(`'${SERVED}/a2a'`)
})

test('there is no command for gRPC or for an address that is not HTTP', () => {
  expect(curlOf(crossing({}, { binding: 'GRPC' }), SERVED)).toBeUndefined()
  expect(curlOf(crossing({}, { url: 'file:///notes.txt' }), SERVED)).toBeUndefined()
})
