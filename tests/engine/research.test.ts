import { expect, test } from 'vitest'
import { UNSOURCED_NOTICE } from '../../agents/work/grounding.ts'
import { asks, openDesk } from '../support/desk.ts'
import { searchesThenSays, startSearch } from '../support/search-server.ts'

const [TIDES, MOON, MADE_UP] = ['https://sea.test/Tide_(sea)', 'https://sky.test/moon', 'https://made-up.test/page']

test('findings keep only the sources that a tool returned, and reach a writer that streams', async () => {
  const web = await startSearch((query) => (query === 'tides' ? [TIDES, MOON] : [MOON]))
  const notes = `# Notes\n- Tides rise twice a day (${TIDES}).\n- [The moon](${MOON}#pull) pulls.\n- [Whales](${MADE_UP}) help: ${MADE_UP}/2`
  const desk = await openDesk({
    tools: { web },
    agents: { researcher: { tools: ['web'], then: ['writer'] }, writer: {} },
    scripts: {
      researcher: searchesThenSays(['tides', 'moon'], notes),
      writer: () => ({ text: `See [the moon](${MOON}) and [this](${MADE_UP}).` }),
    },
  })
  const run = await desk.run()
  expect(desk.requestsOf('researcher')[1].results[0].split(MOON)).toHaveLength(2)
  const sent = desk.envelopes(run.runId).find(({ to }) => to === 'writer').body.params.message.parts
  expect(JSON.stringify(sent)).not.toContain('made-up')
  expect(sent[1].data).toEqual({
    searched: true,
    findings: [
      { text: `Tides rise twice a day (${TIDES}).`, sources: [TIDES] },
      { text: `[The moon](${MOON}#pull) pulls.`, sources: [MOON] },
      { text: 'Whales (unverified link removed) help: (unverified link removed)', sources: [] },
    ],
    sources: [TIDES, MOON].map((url) => ({ url, title: `Title of ${new URL(url).pathname}` })),
  })
  expect(run.text).toBe(`See [the moon](${MOON}) and [this](${MADE_UP}) (unverified link).`)
})

test.each([
  [
    'a pipeline',
    { agents: { researcher: { research: true, then: ['writer'] }, writer: { then: ['editor'] }, editor: {} } },
  ],
  ['a manager', { agents: { manager: { connections: ['researcher'] }, researcher: { research: true } } }],
])('with no search, the result of %s says so, whatever its models leave out', async (_, team) => {
  const desk = await openDesk({
    ...team,
    scripts: {
      researcher: () => ({ text: `- A fact, see ${MADE_UP}` }),
      manager: (heard) => (heard.results.length > 0 ? { text: 'A confident post' } : asks('researcher')(heard)),
    },
  })
  const run = await desk.run()
  expect(run.text.split(UNSOURCED_NOTICE)).toHaveLength(2)
  expect(JSON.stringify(desk.envelopes(run.runId))).not.toContain('made-up')
})

test('a researcher whose search finds nothing says so too', async () => {
  const desk = await openDesk({
    tools: { web: await startSearch(() => []) },
    agents: { researcher: { tools: ['web'] } },
    scripts: { researcher: searchesThenSays(['tides'], '- A fact') },
  })
  const run = await desk.run()
  expect(run.root.steps.map(({ kind }) => kind)).toEqual(['model', 'tool', 'model'])
  expect(run.root.artifacts).toMatchObject([
    { text: expect.stringContaining(UNSOURCED_NOTICE), data: { searched: false, sources: [] } },
  ])
})
