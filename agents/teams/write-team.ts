import { copyFileSync, existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import writeFileAtomic from 'write-file-atomic'
import type { Json } from '../domain/a2a.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { type TeamDoc, teamSchema } from '../domain/team.ts'
import { parseTeam } from './parse-team.ts'
import { shapeProblems } from './shape-problems.ts'
import { MAX_TEAM_BYTES, readTeamText } from './team-text.ts'
import { patchYaml } from './yaml-patch.ts'
import { spellDocument } from './yaml-spelling.ts'

/** Saves `doc` over the file at `revision`, or as a new file where that is null. Unchanged text stays as it is. Returns the text. */
export function writeTeamFile(path: string, doc: TeamDoc, revision: string | null, parse = parseTeam): string {
  const { error } = teamSchema.safeParse(doc, { reportInput: true })
  if (error) {
    const reasons = shapeProblems(doc, error.issues).map(({ message, fix }) => `${message} ${fix}`)
    throw new Refusal('bad-team', `The team was not saved. ${reasons.join(' ')}`)
  }
  const before = currentText(path, revision)
  // Through JSON, to drop keys that are undefined.
  const text = respell(before, JSON.parse(JSON.stringify(doc)), /\.json$/i.test(path), parse)
  if (text === before) return text
  if (Buffer.byteLength(text) > MAX_TEAM_BYTES) {
    throw new Refusal('bad-team', `The team was not saved: it is over ${MAX_TEAM_BYTES / 1e6} MB. Shorten its texts.`)
  }
  writeText(path, text)
  return text
}

/** Whatever the file holds now. One that no version can hold, being too large or not UTF-8, is first copied aside. */
export function restoreTeamText(path: string, text: string): void {
  const aside = existsSync(path) && readTeamText(path).problem ? `${path}.replaced-${Date.now()}` : undefined
  writeText(path, text, aside)
}

function writeText(path: string, text: string, aside?: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    if (aside) copyFileSync(path, aside)
    writeFileAtomic.sync(path, text)
  } catch (cause) {
    const remedy = 'Check that the folder can be written to and that the disk has room.'
    throw new Refusal('storage', `Could not save ${path}: ${messageOf(cause)}. Nothing was changed. ${remedy}`, {
      cause,
    })
  }
}

function currentText(path: string, revision: string | null): string {
  const current = existsSync(path) ? readTeamText(path) : undefined
  if ((current?.revision ?? null) === revision) return current?.text ?? ''
  if (revision === null) throw new Refusal('conflict', `${path} already exists. Choose another name.`)
  const what = current ? 'changed' : 'was moved or deleted'
  throw new Refusal('conflict', `${path} ${what} since it was opened. Open it again, then repeat the edit.`)
}

function respell(before: string, value: Json, isJson: boolean, parse: typeof parseTeam): string {
  const source = before.replace(/\r\n?/g, '\n')
  const parsed = parse(source)
  if (isDeepStrictEqual(parsed.doc, value)) return before
  const patched = parsed.yaml.errors.length ? undefined : patchYaml(source, parsed.yaml, value, isJson)
  // The content matters more than the layout: YAML too exotic to patch is written afresh.
  const isRight = patched !== undefined && isDeepStrictEqual(parse(patched).doc, value)
  const text = isRight ? patched : spellDocument(value, isJson)
  return before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text
}
