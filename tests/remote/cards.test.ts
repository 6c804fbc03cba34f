import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk'
import { call } from '@orpc/server'
import * as fc from 'fast-check'
import { exportJWK, generateKeyPair } from 'jose'
import { expect, test } from 'vitest'
import { Refusal } from '../../agents/domain/refusal.ts'
import { BINDINGS, DIALECTS } from '../../agents/domain/remote.ts'
import { readCard } from '../../agents/remote/read-card.ts'
import { faultIn } from '../../agents/remote/read-error.ts'
import { Unreadable } from '../../agents/remote/read-parts.ts'
import { readReply } from '../../agents/remote/read-reply.ts'
import { routesTo } from '../../agents/remote/routes.ts'
import { directoryRouter } from '../../main/rpc/routers/directory.ts'
import { cliFor } from '../support/cli.ts'
import { openDesk, scratchDir } from '../support/desk.ts'
import { CARD_PATH, cardAt, chunk, startPeer, status, task } from './peer.ts'

const bench = async () => (await openDesk({ agents: { a: {} } })).workbench

test.each(['/bots/a', '/bots/a/', `/bots/a${CARD_PATH}`, '/bots/a/rpc'])('the card is found from %s', async (path) => {
  const peer = await startPeer({}, (url) => ({
    [CARD_PATH]: cardAt(url, { name: 'Other' }),
    [`/bots/a${CARD_PATH}`]: cardAt(`${url}/bots/a`),
  }))
  const { remotes } = await bench()
  const expected = {
    name: 'Peer',
    streaming: true,
    findings: [],
    chosen: { url: `${peer.url}/bots/a/rpc`, dialect: '1.0' },
  }
  expect(await remotes.inspect(peer.url + path)).toMatchObject(expected)
  expect(await remotes.inspect(` ${peer.url.slice('http://'.length)}${path}\n`)).toMatchObject(expected)
})

test("a mistyped path does not give the server's first agent, and says what was tried", async () => {
  const [peer, { remotes }] = [await startPeer(), await bench()]
  await expect(remotes.inspect(`${peer.url}/bots/typo`)).rejects.toThrow(
    /no agent card.*HTTP 404.*another agent's card/s,
  )
  await expect(remotes.inspect('file:///card.json')).rejects.toThrow('starts with http://')
  await expect(remotes.inspect(peer.url.replace('http', 'https'))).rejects.toThrow('does not speak HTTPS')
})

test('`switchboard card` lists what is wrong by section, and exits 1 only for errors', async () => {
  const bad = {
    version: undefined,
    capabilities: { streaming: 'yes' },
    skills: [{ id: 'a', name: 'A\u001b[2J', description: '' }],
  }
  const peer = await startPeer({}, (url) => ({ [CARD_PATH]: cardAt(url), '/bad.json': cardAt(url, bad) }))
  const cli = cliFor({ dataDir: scratchDir() })
  const [good, broken, missing] = await Promise.all([
    cli('card', peer.url, '--json'),
    cli('card', `${peer.url}/bad.json`),
    cli('card', `${peer.url}/no.json`),
  ])
  expect([good.status, broken.status, missing.status]).toEqual([0, 1, 1])
  expect(good.json()).toMatchObject({ name: 'Peer', skills: [{ id: 'check' }] })
  expect(broken.stdout.match(/(?<=error \(§)[\d.]+/g)).toEqual(['4.4.1', '4.4.5', '4.4.3'])
  expect(broken.stdout).not.toContain('\u001b')
  expect(missing.stderr).toContain('HTTP 404')
}, 30_000)

test("a signature is checked with a key that is inline or on the card's origin, and no other is fetched", async () => {
  const { privateKey, publicKey } = await generateKeyPair('ES256')
  const jwk = { ...(await exportJWK(publicKey)), kid: 'k' }
  const pages = { '/keys': { keys: [jwk] } }
  const [peer, other, { remotes }] = [await startPeer({}, () => pages), await startPeer({}, () => pages), await bench()]
  const verdict = async (header, change = {}) => {
    const sign = generateAgentCardSignature(privateKey, { alg: 'ES256', typ: 'JOSE', kid: 'k', ...header })
    pages[CARD_PATH] = { ...(AgentCard.toJSON(await sign(AgentCard.fromJSON(cardAt(peer.url)))) as object), ...change }
    return (await remotes.inspect(peer.url)).signature
  }
  expect(await verdict({ jwk })).toBe('valid')
  expect(await verdict({ jku: `${peer.url}/keys` })).toBe('valid')
  expect(await verdict({ jwk }, { name: 'Forged' })).toBe('invalid')
  expect(await verdict({ jku: `${other.url}/keys` })).toBe('unchecked')
  expect(other.heard).toEqual([])
})

test('the directory keeps one entry for an address, and a token for its origin alone', async () => {
  const router = directoryRouter(await bench())
  const entry = { url: 'http://127.0.0.1:9', name: 'A', description: '', dialect: '1.0' } as const
  await call(router.save, { ...entry, url: `${entry.url}/`, name: 'Old' })
  await call(router.save, entry)
  expect(await call(router.list, undefined)).toEqual([entry])
  await call(router.setToken, { url: `${entry.url}/a`, token: 'secret' })
  expect([await call(router.hasToken, entry), await call(router.hasToken, { url: 'http://127.0.0.1:8' })]).toEqual([
    true,
    false,
  ])
  await call(router.remove, entry)
  expect(await call(router.list, undefined)).toEqual([])
})

/** A good document with a few of its values, at any depth, replaced by anything. */
function damaged(...documents) {
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('constructor', '//x', 'x:1', '\ud800', { toString: 1 }),
  )
  const branches = (value) =>
    Object(value) === value ? Object.keys(value).flatMap((key) => [[value, key], ...branches(value[key])]) : []
  return fc
    .tuple(fc.constantFrom(...documents), fc.array(fc.tuple(fc.nat(), junk), { maxLength: 3 }))
    .map(([good, changes]) => {
      const copy = structuredClone(good)
      const places = branches(copy)
      for (const [index, value] of changes) {
        const [holder, key] = places[index % places.length]
        holder[key] = value
      }
      return JSON.parse(JSON.stringify(copy))
    })
}
const FUZZ = { seed: 3, numRuns: 3000 }

test('any card can be read, and none leads away from its origin', () => {
  const url = new URL(`http://127.0.0.1:9${CARD_PATH}`)
  const secured = { securitySchemes: { k: { type: 'apiKey', in: 'header', name: 'k' } }, security: [{ k: [] }] }
  const older = {
    name: 'Old',
    url: url.origin,
    protocolVersion: '0.3.0',
    additionalInterfaces: [{ url: 'x:1', transport: 'GRPC' }],
    authentication: { schemes: ['Bearer'] },
  }
  const property = fc.property(damaged(cardAt(url.origin, secured), older), (raw) => {
    const card = readCard({ raw, url, byMethod: false })
    expect(card.report.name).toMatch(/./s)
    try {
      for (const route of routesTo(card, {})) expect(route.url.origin).toBe(url.origin)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
    }
  })
  fc.assert(property, FUZZ)
})

test('any reply is read into well-formed parts, or refused as unreadable', () => {
  const parts = [
    { kind: 'file', file: { bytes: 'AA==', name: 'f' } },
    { data: { a: 1 }, metadata: { from: 'user' } },
    { url: 'u' },
  ]
  const replies = damaged(
    { task: task('COMPLETED', '', { artifacts: [{ artifactId: 'a', parts }], history: [{ role: 'agent', parts }] }) },
    chunk('x'),
    status('INPUT_REQUIRED', 'Why?'),
    {
      taskId: 't',
      status: 'completed',
      artifacts: [{ type: 'text', content: 'x' }],
      sources: [{ title: 't', url: 'u' }],
    },
    { error: { code: -32001, message: 'No', details: [] } },
  )
  const property = fc.property(
    replies,
    fc.constantFrom(...DIALECTS),
    fc.constantFrom(...BINDINGS),
    (body, dialect, binding) => {
      if (faultIn({ body, sizeBytes: 0, streamed: false })) return
      try {
        const { artifacts, status } = readReply(body, { dialect, binding }, false)
        for (const { text, raw, url, data, metadata } of [
          ...artifacts.flatMap(({ parts }) => parts),
          ...(status?.parts ?? []),
        ]) {
          expect(
            [text, raw, url].filter((value) => typeof value === 'string').length + Number(data !== undefined),
          ).toBe(1)
          expect(metadata?.from).toBeUndefined()
        }
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error
      }
    },
  )
  fc.assert(property, FUZZ)
})
