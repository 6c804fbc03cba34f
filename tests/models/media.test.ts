import { expect, test } from 'vitest'
import { openDesk } from '../support/desk.ts'
import { openVendorDesk } from './vendor-server.ts'
import { VENDOR_NAMES } from './vendor-streams.ts'

const SMALL_PDF = Buffer.from(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 39>> stream
BT /F 12 Tf 20 100 Td (Its words) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`)
const pdf = (bytes) => [bytes, 'report.pdf', 'application/pdf']
const photo = [Buffer.alloc(3 * 2 ** 20, 'photo'), 'photo.png', 'image/png']

function runWith(desk, files) {
  return desk.run('Look', { files: files.map((file) => desk.workbench.files.add(...file)) })
}

test.each(VENDOR_NAMES)('%s takes a large PDF under the default cap, held by its own count', async (provider) => {
  const bytes = Buffer.alloc(20 * 2 ** 20, 'pdf')
  const desk = await openVendorDesk(provider, [{ text: 'Read', tokens: { input: 250_000, output: 1 } }], {
    counted: 250_000,
  })
  expect(await runWith(desk, [pdf(bytes)])).toMatchObject({ text: 'Read', notes: [] })
  expect(desk.vendor.requests[0].raw.length).toBeGreaterThan(bytes.length)
})

test('a small PDF of many tokens waits for a higher cap', async () => {
  const desk = await openVendorDesk('anthropic', [], { counted: 900_000 })
  expect((await runWith(desk, [pdf(SMALL_PDF)])).waiting).toHaveLength(1)
  expect(desk.vendor.requests).toEqual([])
})

test.each([
  ['counted', undefined, []],
  [
    'taken',
    100,
    [{ refuse: { status: 400, body: { error: { message: 'A maximum of 100 PDF pages may be provided.' } } } }],
  ],
])('a PDF that cannot be %s goes as text, and a photo as it is', async (_, counted, refusals) => {
  const desk = await openVendorDesk('anthropic', [...refusals, { text: 'Read' }], { counted })
  const run = await runWith(desk, [pdf(SMALL_PDF), photo])
  expect(run).toMatchObject({ text: 'Read', notes: [{ text: expect.stringContaining('text of each PDF') }] })
  expect(desk.vendor.requests.at(-1).body.messages[0].content).toMatchObject([
    { type: 'image' },
    { text: expect.stringMatching(/Its words.*Look/s) },
  ])
})

test('a model that cannot see says so at once', async () => {
  const a = () => ({ error: { status: 500, message: 'image input is not supported' } })
  const desk = await openDesk({ agents: { a: {} }, scripts: { a } })
  expect((await runWith(desk, [photo])).root.statusText).toContain('cannot see photo.png')
  expect(desk.server.requests.map(({ prompt }) => prompt[0].type)).toEqual(['image_url'])
})
