import { json } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { Agent } from 'undici'
import { expect, onTestFinished, test } from 'vitest'
import { guardedAgent } from '../../agents/net/address-guard.ts'
import { Web } from '../../agents/net/web.ts'
import { SkillRunner } from '../../agents/skills/skill-runner.ts'
import { keySlot } from '../../agents/store/secrets.ts'
import { Documents } from '../../agents/tools/documents.ts'
import { FetchTool } from '../../agents/tools/fetch-tool.ts'
import { SKILL_PROCESS } from '../../main/paths.ts'
import { listen, pdfSaying, toolDesk } from './tool-desk.ts'

const hits = (query) => [
  { url: `https://a.example/shared?utm_source=${query}`, title: 'Shared', content: 'In all' },
  { url: `https://a.example/${query}`, title: query, content: `About ${query}` },
  { url: 'javascript:void(0)', title: 'Not a page' },
]

async function tavily() {
  const asked = []
  const { url } = await listen(async (request, response) => {
    const { query } = await json(request)
    asked.push(query)
    const status = request.headers.authorization !== 'Bearer tvly-right' ? 401 : query === 'fails' ? 500 : 200
    response.writeHead(status).end(JSON.stringify({ results: hits(query), usage: { credits: 1 } }))
  })
  return { url, asked }
}

test('Tavily waits for its key, gives each page once, and is paid for by the credit', async () => {
  const { url, asked } = await tavily()
  const desk = await toolDesk({ search: { kind: 'tavily', baseUrl: url } })
  const paused = await desk.call([['search', { queries: ['tea', 'coffee', 'tea', 'fails'] }]])
  expect(paused.waiting[0].wait).toMatchObject({ kind: 'credential', origin: keySlot(url) })
  desk.workbench.secrets.set(keySlot(url), 'tvly-right')
  const run = await desk.resume(paused.runId)
  expect(asked.sort()).toEqual(['coffee', 'fails', 'tea'])
  expect(desk.results()[0].match(/^\w+:\S+$/gm)).toEqual(
    ['shared?utm_source=tea', 'tea', 'coffee'].map((page) => `https://a.example/${page}`),
  )
  expect(desk.notes(run)).toEqual([expect.stringContaining('"fails" failed')])
  expect(desk.sql(`select amount_nano, basis from entries where model = 'tavily/search'`)).toEqual([
    { amount_nano: 16_000_000, basis: 'reported' },
  ])
  desk.expectBooksClosed()
})

test('a search that the budget cannot cover is not sent, and a wrong key costs nothing', async () => {
  const { url, asked } = await tavily()
  const desk = await toolDesk(
    { search: { kind: 'tavily', baseUrl: url, creditPrice: 1.5 } },
    { env: { TAVILY_API_KEY: 'tvly-wrong' } },
  )
  expect((await desk.call([['search', { queries: ['a', 'b'] }]])).waiting[0].wait.kind).toBe('funds')
  expect(asked).toEqual([])
  await desk.call([['search', { queries: ['a'] }]])
  expect(desk.results()[0]).toContain('does not accept the key')
  expect(desk.sql(`select 1 from entries where model = 'tavily/search'`)).toEqual([])
  desk.expectBooksClosed()
})

test('SearXNG is asked for JSON, and a model cannot fetch a private address', async () => {
  const paths = []
  const { url } = await listen((request, response) => {
    paths.push(request.url)
    response.end(JSON.stringify({ results: hits('tea') }))
  })
  const desk = await toolDesk({ search: { kind: 'searxng', url: `${url}/searx/` }, web: { kind: 'fetch' } })
  await desk.call([
    ['search', { queries: ['a&b'] }],
    ['web', { url }],
  ])
  expect(desk.results()).toEqual([expect.stringContaining('About tea'), expect.stringContaining('private address')])
  expect(paths).toEqual(['/searx/search?q=a%26b&format=json'])
})

test('a page is read as text, within limits, and every redirect is guarded', async () => {
  const html =
    '<title>Caf\xe9 &amp; co</title><nav>Menu</nav><script>code()</script><h1>Prices</h1><a href="tea">Tea</a><table><tr><td>1<td>2</table>'
  const paths = []
  const site = await listen((request, response) => {
    const send = (status, headers, body = undefined) => response.writeHead(status, headers).end(body)
    paths.push(request.url)
    if (request.url === '/moved') send(302, { location: '/shop/' })
    else if (request.url === '/inward') send(302, { location: `${site.url}/private` })
    else if (request.url === '/loop') send(302, { location: '/loop' })
    else if (request.url === '/huge') send(200, { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(21 * 2 ** 20)))
    else if (request.url === '/a.pdf') send(200, {}, pdfSaying('Price list'))
    else send(200, { 'content-type': 'text/html; charset=iso-8859-1' }, Buffer.from(html, 'latin1'))
  })
  const lookup = (_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }])
  const skills = new SkillRunner({ command: process.execPath, args: [SKILL_PROCESS] })
  onTestFinished(() => skills.close())
  const base = `http://site.test:${site.port}`
  const read = async (path, dispatcher = new Agent({ connect: { lookup } })) => {
    const web = new Web(dispatcher)
    const call = { args: { url: base + path }, signal: new AbortController().signal }
    return new FetchTool(web, new Documents(skills)).call(call).finally(() => web.close())
  }
  const page = await read('/moved')
  expect(page.sources).toEqual([{ url: `${base}/shop/`, title: 'Café & co' }])
  expect(page.parts[0].text).toBe(`Prices\n\nTea [${base}/shop/tea]\n1 | 2 | `)
  expect((await read('/a.pdf')).parts[0].text).toBe('Price list')
  await expect(read('/loop')).rejects.toThrow('redirects more than')
  await expect(read('/huge')).rejects.toThrow('over 20 MB')
  await expect(read('/inward')).rejects.toThrow('private address')
  await expect(read('/private', guardedAgent(lookup))).rejects.toThrow('private address')
  expect(paths).not.toContain('/private')
})
