import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { crc32 } from 'node:zlib'
import { onTestFinished } from 'vitest'
import { openDesk } from '../support/desk.ts'

/** A desk whose one agent has these tools. Its prompt is the calls to make, a list for each turn. */
export async function toolDesk(tools, more = {}) {
  const script = ({ body }) => {
    const { content } = body.messages.find(({ role }) => role === 'user')
    const calls = JSON.parse(content)[body.messages.filter(({ role }) => role === 'assistant').length]
    return calls ? { calls } : { text: 'Done' }
  }
  const agents = { worker: { tools: Object.keys(tools), research: false } }
  const desk = await openDesk({ agents, scripts: { worker: script }, tools, ...more })
  return Object.assign(desk, {
    call: (...turns) => desk.run(JSON.stringify(turns)),
    /** The tool results that the model read last. */
    results: () =>
      desk.server.requests.at(-1).body.messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])),
    journal: () => JSON.stringify(desk.sql('select * from journal')),
    notes: (run) =>
      [...desk.workbench.journal.events(run.runId)].flatMap(({ fact }) => (fact.type === 'note' ? fact.text : [])),
  })
}

export async function listen(handler) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const { port } = server.address() as AddressInfo
  return { port, url: `http://127.0.0.1:${port}` }
}

export function pdfSaying(text) {
  const content = `BT /F1 12 Tf 20 100 Td (${text}) Tj ET`
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 200] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ]
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('')
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF`)
}

/** A ZIP archive with one stored entry. */
export function docxSaying(text) {
  const name = Buffer.from('word/document.xml')
  const xml = Buffer.from(
    `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body></w:document>`,
  )
  const longs = (...values) => Buffer.from(Uint32Array.from(values).buffer)
  const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer)
  const head = Buffer.concat([
    shorts(20, 0, 0, 0, 33),
    longs(crc32(xml), xml.length, xml.length),
    shorts(name.length, 0),
  ])
  const local = Buffer.concat([longs(0x04034b50), head, name, xml])
  const central = Buffer.concat([longs(0x02014b50), shorts(20), head, shorts(0, 0, 0), longs(0, 0), name])
  return Buffer.concat([
    local,
    central,
    longs(0x06054b50),
    shorts(0, 0, 1, 1),
    longs(central.length, local.length),
    shorts(0),
  ])
}
