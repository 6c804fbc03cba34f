import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { checkHeader } from '../../agents/builtin/gguf-header.ts'
import { parseMcpSettings } from '../../agents/domain/mcp-settings.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import { claimSkill, describeSkills } from '../../agents/domain/skill-match.ts'
import { readColumns } from '../../agents/skills/csv-columns.ts'
import { readSheet } from '../../agents/skills/csv-sheet.ts'
import { fillTemplate } from '../../agents/skills/fill-template.ts'
import { sqlUsage } from '../../agents/skills/sql-usage.ts'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { EXAMPLES_DIR } from '../../main/paths.ts'
import { scratchDir } from '../support/desk.ts'
import { allowTime, damagedJson, damagedText, runs, unlessRefused } from './damage.ts'

allowTime()

test('any team file gives a team, or problems that each have a line', async () => {
  const path = join(scratchDir(), 'team.yaml')
  const examples = globSync(join(EXAMPLES_DIR, '**/*.yaml'))
    .sort()
    .map((file) => readFileSync(file, 'utf8'))
  const aliased =
    'switchboard: 1\nname: A\nagents:\n  a: &a { model: none, then: [b] }\n  b:\n    <<: *a\n    name: 7\n'
  const asJson = damagedJson(...examples.map((text) => parse(text))).map((team) => JSON.stringify(team))
  const property = fc.property(fc.oneof(damagedText(...examples), damagedText(aliased), asJson), (text) => {
    writeFileSync(path, text)
    const { team, problems } = readTeamFile(path)
    expect(team ?? problems[0]).toBeDefined()
    for (const { line } of problems) expect(line).toBeGreaterThan(0)
  })
  await fc.assert(property, runs(60))
})

test('any pattern, template and message give a reply, no claim or a refusal', async () => {
  const patterns = damagedText('greet {name} in {language}', "{a}, what's (new) with {b}?")
  const texts = damagedText('greet Ada in French', "Bo, what's (new) with you?")
  const data = damagedJson({ skill: 's', input: { name: { first: 'Ada' }, language: 'x' } })
  const templates = damagedText('Hello {{name}}, {{ name.first }} {{a}}')
  const property = fc.property(patterns, templates, texts, data, (pattern, reply, text, data) => {
    const skills = [{ id: 's', patterns: [pattern], reply }]
    expect(describeSkills(skills)).toHaveLength(1)
    for (const part of [{ text }, { data }]) {
      const claim = unlessRefused(Refusal, () => claimSkill(skills, [part]))
      if (claim) unlessRefused(Refusal, () => fillTemplate(reply, claim.input))
    }
  })
  await fc.assert(property, runs(200))
})

test('any CSV file and SQL give columns of one length, or a refusal', async () => {
  const path = join(scratchDir(), 't.csv')
  const files = damagedText(
    'name,amount,due\n"Ada, Ltd","$1,200.50",2026-01-31\nBo,(30),3 May 2026\nTotal,1170.50,\n',
    'Report\r\n\r\nname;amount;due\r\nAda;1.200,50 €;31.01.2026\r\nBo;12%;13/02/26 10:00\r\n',
  )
  const queries = damagedText(
    "select name, sum(amount) from t where due < date(:day) and name like 'a%'",
    'select * from t',
  )
  const property = fc.property(files, queries, (text, sql) => {
    writeFileSync(path, text)
    unlessRefused(Refusal, () => {
      const usage = sqlUsage(sql)
      const sheet = readSheet(path, usage)
      for (const { values } of readColumns(sheet, usage)) expect(values).toHaveLength(sheet.rows.length)
    })
  })
  await fc.assert(property, runs(100))
})

test('any pasted MCP settings give named servers, or a refusal', async () => {
  const local = { command: 'npx', args: ['-y', 'crm', '--token', 'sk-123456789'], env: { API_KEY: '<your key>' } }
  const far = { url: 'https://crm.test/mcp?key=abc', headers: { Authorization: 'Bearer abc' } }
  const settings = { mcpServers: { local, far } }
  const pastes = fc.oneof(
    damagedJson(settings, { servers: { far } }, local).map((value) => JSON.stringify(value)),
    damagedText(JSON.stringify(settings, null, 1), `// Mine\n"far": ${JSON.stringify(far)},`),
  )
  const property = fc.property(pastes, (text) => {
    for (const { id } of unlessRefused(Refusal, () => parseMcpSettings(text)) ?? []) expect(id).toMatch(/./)
  })
  await fc.assert(property, runs(200))
})

test('any GGUF header passes, or is called broken', async () => {
  const path = join(scratchDir(), 'm.gguf')
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer)
  const text = (value) => Buffer.concat([words(value.length, 0), Buffer.from(value)])
  const head = [Buffer.from('GGUF'), words(3, 1, 0, 1, 0), text('list'), words(9)]
  const good = Buffer.concat([...head, words(8, 2, 0), text('a'), text('b'), text('tensor'), words(1, 4, 0, 0, 0, 0)])
  const verdict = (bytes) => {
    writeFileSync(path, bytes)
    return checkHeader(path).then(
      () => 'whole',
      ({ message }) => message,
    )
  }
  expect(await verdict(good)).toBe('whole')
  expect(await verdict(Buffer.concat([...head, Buffer.alloc(1.2e6, words(9, 1, 0))]))).toBe('its header is broken')
  const changes = fc.array(fc.tuple(fc.nat(good.length - 1), fc.nat(255)), { maxLength: 4 })
  const property = fc.asyncProperty(changes, fc.nat(8), async (changes, cut) => {
    const bytes = Buffer.from(good)
    for (const [at, byte] of changes) bytes[at] = byte
    expect(await verdict(bytes.subarray(0, good.length - cut))).toMatch(/^(whole|its header is broken)$/)
  })
  await fc.assert(property, runs(30))
})
