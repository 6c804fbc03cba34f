import { randomBytes } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, statSync, watch } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { Refusal } from '../domain/refusal.ts'
import { slug, type TeamDoc, teamId } from '../domain/team.ts'
import {
  type ConsentItem,
  formatProblem,
  type LoadedTeam,
  type TeamFile,
  type TeamListing,
} from '../domain/team-file.ts'
import type { TeamVersionList } from '../domain/upkeep.ts'
import type { Store } from '../store/store.ts'
import { consentItems, isSameLoan } from './consent-items.ts'
import { readTeamFile } from './read-team.ts'
import { realPath } from './real-path.ts'
import { rememberingParser } from './remembering-parser.ts'
import { TeamHistory } from './team-history.ts'
import { readTeamText } from './team-text.ts'
import { restoreTeamText, writeTeamFile } from './write-team.ts'

const SAMPLE = 'invoice-desk'
const TEAM_FILE = 'team.yaml'

type Reading = ReturnType<typeof readTeamFile> & { path: string; loaded?: LoadedTeam; wants: ConsentItem[] }

/** The user's team files: which are known, what they say, and what the user has agreed to let them do. */
export class TeamLibrary {
  readonly history: TeamHistory
  readonly #store: Store
  readonly #dir: string
  readonly #examplesDir: string
  /** Runnable teams, with the stamp of the file that each was read from. */
  readonly #runnable = new Map<string, { stamp: string; loaded: LoadedTeam }>()
  /** What each file has wanted without consent. Undo may bring it back, and that is no consent either. */
  readonly #foundInFiles = new Set<string>()
  readonly #savedRevisions = new Map<string, string>()
  readonly #parse = rememberingParser()

  constructor(store: Store, dir: string, examplesDir: string) {
    this.history = new TeamHistory(store, Date.now, this.#parse)
    this.#store = store
    this.#dir = dir
    this.#examplesDir = examplesDir
  }

  /** Most recently opened first. An empty list is filled with copies of the example teams. */
  list(): TeamListing[] {
    const listed = () =>
      this.#store
        .sql<TeamListing>('select path, name from team_files order by opened_at desc, rowid desc')
        .all()
        .filter(({ path }) => existsSync(path))
    if (listed().length === 0) this.#copyExamples()
    return listed()
  }

  read(path: string): TeamFile {
    return this.#present(this.#meet(path))
  }

  open(path: string): TeamFile {
    const file = this.read(path)
    const name = file.doc?.name ?? basename(file.path)
    this.#store.write(() =>
      this.#store.sql('replace into team_files values (?, ?, ?)').run(file.path, name, Date.now()),
    )
    return file
  }

  create(name: string): TeamFile {
    const stem =
      slug(name)
        .replace(/[^a-z0-9-]/g, '')
        .replace(/^-+/, '')
        .slice(0, 40) || 'team'
    const id = `${stem}-${randomBytes(3).toString('hex')}`
    const path = join(this.#dir, id, TEAM_FILE)
    mkdirSync(dirname(path), { recursive: true })
    writeTeamFile(path, { switchboard: 1, name, id, agents: {} }, null)
    return this.open(path)
  }

  /** What the user enters in the window has their consent; what the file wanted before still needs it. */
  save(path: string, doc: TeamDoc, revision: string): TeamFile {
    const before = this.#meet(path)
    const pending = this.#present(before).consent
    // Renaming must not move the team's costs, so an id that came from the old name is written down.
    const id = doc.id ?? (before.doc && teamId(before.doc) !== teamId(doc) ? teamId(before.doc) : undefined)
    const text = writeTeamFile(before.path, id === undefined ? doc : { ...doc, id }, revision, this.#parse)
    this.history.note(before.path, text, 'saved')
    const after = this.#read(path)
    this.#savedRevisions.set(after.path, after.revision)
    // To change the budget or the model of a loan is not to agree to it.
    const wasWanted = (text: string) =>
      this.#foundInFiles.has(`${after.path}\n${text}`) || pending.some((item) => isSameLoan(item.text, text))
    this.#agree(after, (text) => !wasWanted(text))
    this.#store.write(() => this.#store.sql('update team_files set name = ? where path = ?').run(doc.name, after.path))
    return this.#present(after)
  }

  /** Newest first, with the file as it is now. The file may be broken or gone. */
  versions(given: string): TeamVersionList {
    const path = pathOf(given)
    const gone = !existsSync(path)
    const isKept = !gone && this.#noteFile(path)
    const versions = this.history.list(path)
    return { path, gone, current: (isKept && versions[0]?.id) || null, versions }
  }

  /** Puts a version's text back, as a new version. That is no consent to anything in it. */
  restore(given: string, id: number): TeamFile {
    this.#store.failure.throwIfAborted()
    const path = pathOf(given)
    const { text } = this.history.texts(path, id)
    if (existsSync(path)) this.#noteFile(path)
    // What is about to be overwritten must be on record first.
    this.#store.flush()
    this.#store.failure.throwIfAborted()
    restoreTeamText(path, text)
    this.history.note(path, text, 'restored')
    return this.open(path)
  }

  /** Agrees to the items named, or to all. */
  consent(path: string, items?: string[]): TeamFile {
    const reading = this.#read(path)
    this.#agree(reading, (text) => items?.includes(text) ?? true)
    return this.#present(reading)
  }

  forget(path: string): void {
    this.#store.write(() => this.#store.sql('delete from team_files where path = ?').run(path))
  }

  /** The team if its file has the right shape, whatever else is wrong with it. */
  peek(path: string): LoadedTeam | undefined {
    try {
      return this.#read(path).loaded
    } catch (error) {
      if (error instanceof Refusal) return undefined
      throw error
    }
  }

  /** For looking at a team's costs and wallets: nothing of it runs, so it needs no consent and may have mistakes. */
  describe(path: string): LoadedTeam {
    const reading = this.#read(path)
    if (!reading.loaded) throw badTeam(reading)
    return reading.loaded
  }

  /** A team that may run: free of errors, and agreed to. */
  load(path: string): LoadedTeam {
    const stat = statSync(path, { throwIfNoEntry: false })
    const stamp = `${stat?.ino}/${stat?.size}/${stat?.ctimeMs}`
    const cached = this.#runnable.get(path)
    if (cached?.stamp === stamp) return cached.loaded
    const reading = this.#meet(path)
    if (!reading.loaded || reading.problems.some(({ severity }) => severity === 'error')) throw badTeam(reading)
    const missing = this.#present(reading).consent.map(({ text }) => `\n- ${text}`)
    if (missing.length > 0)
      throw new Refusal('needs-consent', `${reading.path} needs your consent to:${missing.join('')}`)
    this.#runnable.set(path, { stamp, loaded: reading.loaded })
    return reading.loaded
  }

  /** Calls back when something else has changed the file. Editors replace a file, so it is the folder that is watched. */
  watch(path: string, onChange: (file: TeamFile) => void): () => void {
    const real = this.#read(path).path
    let timer: NodeJS.Timeout | undefined
    const look = () => {
      if (!this.peek(real) && !existsSync(real)) return
      const file = this.read(real)
      if (file.revision !== this.#savedRevisions.get(real)) onChange(file)
    }
    const watcher = watch(dirname(real), { persistent: false }, (_, name) => {
      if (name && name !== basename(real)) return
      clearTimeout(timer)
      timer = setTimeout(() => this.#store.unlessFailed(look), 60)
    }).on('error', () => watcher.close())
    return () => {
      clearTimeout(timer)
      watcher.close()
    }
  }

  /** Reads the file, and keeps its text if that is new. */
  #meet(given: string): Reading {
    this.#noteFile(pathOf(given))
    return this.#read(given)
  }

  /** Whether it has a text that can be kept. */
  #noteFile(path: string): boolean {
    const { text, problem } = readTeamText(path)
    if (!problem) this.history.note(path, text, 'outside')
    return !problem
  }

  #read(given: string): Reading {
    const path = pathOf(given)
    const reading = readTeamFile(path, this.#parse)
    if (this.#savedRevisions.get(path) !== reading.revision) this.#savedRevisions.delete(path)
    const { team, order } = reading
    if (!team) return { ...reading, path, wants: [] }
    return { ...reading, path, loaded: { id: teamId(team), path, team, order }, wants: consentItems(team, path) }
  }

  #present({ path, revision, doc, problems, wants }: Reading): TeamFile {
    const agreed = this.#store.sql('select 1 from consents where path = ? and item = ?')
    const consent = wants.filter(({ text }) => !agreed.get(path, text))
    for (const { text } of consent) this.#foundInFiles.add(`${path}\n${text}`)
    return { path, revision, doc, problems, consent }
  }

  #agree({ path, wants }: Reading, chosen: (text: string) => boolean): void {
    const insert = this.#store.sql('insert or ignore into consents values (?, ?)')
    this.#store.write(() => {
      for (const { text } of wants) if (chosen(text)) insert.run(path, text)
    })
  }

  #copyExamples(): void {
    const others = readdirSync(this.#examplesDir).filter((name) => name !== SAMPLE)
    for (const name of [...others, SAMPLE]) {
      cpSync(join(this.#examplesDir, name), join(this.#dir, name), { recursive: true, force: false })
      this.open(join(this.#dir, name, TEAM_FILE))
    }
  }
}

function pathOf(given: string): string {
  return existsSync(given) ? realpathSync(given) : realPath(resolve(given))
}

function badTeam({ path, problems }: Reading): Refusal {
  const errors = problems.filter(({ severity }) => severity === 'error')
  return new Refusal('bad-team', errors.map((problem) => formatProblem(path, problem)).join('\n'))
}
