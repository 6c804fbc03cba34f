import { randomBytes } from 'node:crypto'
import { cpSync, existsSync, lstatSync, readdirSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { messageOf, Refusal } from '../../../agents/domain/refusal.ts'
import { readTeamFile } from '../../../agents/teams/read-team.ts'
import { writeTeamFile } from '../../../agents/teams/write-team.ts'
import { EXAMPLES_DIR } from '../../paths.ts'
import { print, printJson, table } from '../terminal.ts'

const TEAM_FILE = 'team.yaml'

export function initCommand(name: string | undefined, dir: string | undefined, { json }: { json?: boolean }): void {
  const names = readdirSync(EXAMPLES_DIR).filter((name) => existsSync(join(EXAMPLES_DIR, name, TEAM_FILE)))
  if (name === undefined) list(names, json)
  else if (names.includes(name)) copy(name, dir || name, json)
  else throw new Refusal('not-found', `There is no example "${name}". Choose one of: ${names.join(', ')}.`)
}

function readExample(name: string) {
  const { doc, team, revision } = readTeamFile(join(EXAMPLES_DIR, name, TEAM_FILE))
  if (!doc || !team) throw new Error(`The installation is damaged: the example "${name}" cannot be read`)
  const needsModel = Object.values(team.agents).some(({ model }) => model !== 'none')
  return { doc, revision, needsModel }
}

function list(names: string[], json: boolean | undefined) {
  const examples = names.map((name) => {
    const { doc, needsModel } = readExample(name)
    return { name, description: doc.description ?? '', needsModel }
  })
  if (json) return printJson(examples)
  const rows = examples.map(({ name, description, needsModel }) => [
    name,
    needsModel ? 'needs a model' : '',
    description,
  ])
  print(`${table(rows, 3)}\n\nCopy one out with: ${command()} init EXAMPLE [DIR]`)
}

function copy(name: string, dir: string, json: boolean | undefined) {
  const { doc, revision, needsModel } = readExample(name)
  const from = join(EXAMPLES_DIR, name)
  const path = join(dir, TEAM_FILE)
  // Costs and wallets are kept by id, and this copy's must not mix with another's.
  const id = `${name}-${randomBytes(3).toString('hex')}`
  try {
    const taken = readdirSync(from).find((entry) => lstatSync(join(dir, entry), { throwIfNoEntry: false }))
    if (taken) throw new Error(`${join(dir, taken)} already exists`)
    cpSync(from, dir, { recursive: true, force: false, errorOnExist: true })
  } catch (cause) {
    const remedy = `Name another folder: ${command()} init ${name} DIR`
    throw new Refusal('conflict', `Cannot copy the example to ${dir}: ${messageOf(cause)}. ${remedy}`, { cause })
  }
  writeTeamFile(path, { ...doc, id }, revision)
  if (json) return printJson({ path: resolve(path), id })
  const steps = [
    ['Run it:', `${command()} run ${quoted(path)} ${quoted(doc.prompts?.[0] ?? 'PROMPT')}`],
    ['Open it in the window:', `${command()} ${quoted(path)}`],
  ]
  print(`Copied ${doc.name} to ${resolve(dir)}${sep}\n\n${table(steps, 2)}`)
  if (needsModel)
    print(`\nIt needs a model first. Set one up in the window under Models, or see ${command()} model --help.`)
}

/** As the user typed it. */
const command = () => (process.env.npm_command === 'exec' ? 'npx switchboard' : 'switchboard')

function quoted(word: string): string {
  if (/^[\w./-]+$/.test(word.replaceAll(sep, '/'))) return word
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`
}
