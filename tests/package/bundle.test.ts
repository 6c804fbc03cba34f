// The other tests load libraries from node_modules, but users get them bundled.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { SkillRunner } from '../../agents/skills/skill-runner.ts'
import { outDir } from '../../scripts/out-dir.js'
import { docxSaying, pdfSaying } from '../tools/tool-desk.ts'

const built = join(outDir, 'main')

test('each part of the build that is loaded on first use can be loaded', () => {
  const chunks = readdirSync(built).filter((name) => /-[\w-]{8}\.js$/.test(name) && !name.endsWith('-process.js'))
  const urls = chunks.map((name) => pathToFileURL(join(built, name)).href)
  const script = `for (const url of ${JSON.stringify(urls)})
    await import(url).catch((error) => /'electron'/.test(error.message) || console.log(url, error.message))`
  expect(chunks.length).toBeGreaterThan(20)
  const options = { encoding: 'utf8', input: script } as const
  expect(spawnSync(process.execPath, ['--input-type=module'], options)).toMatchObject({ status: 0, stdout: '' })
})

test('the build reads PDF, Word and HTML', async () => {
  const skills = new SkillRunner({ command: process.execPath, args: [join(built, 'skill-process.js')] })
  onTestFinished(() => skills.close())
  const documents = { pdf: pdfSaying('Owls'), docx: docxSaying('Owls'), html: '<p>Owls</p>' }
  for (const [format, bytes] of Object.entries(documents)) {
    const work = { kind: 'document', format, base64: Buffer.from(bytes).toString('base64') }
    expect(await skills.convert(work, new AbortController().signal)).toMatchObject([{ data: { text: 'Owls' } }])
  }
})
