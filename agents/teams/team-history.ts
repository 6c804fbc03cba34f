import { Refusal } from '../domain/refusal.ts'
import type { TeamDoc } from '../domain/team.ts'
import type { TeamVersion } from '../domain/upkeep.ts'
import type { Store } from '../store/store.ts'
import { deletes, describeChanges } from './describe-changes.ts'
import { hideSecrets } from './hide-secrets.ts'
import { parseTeam } from './parse-team.ts'

/** Saves fold into one version until there is a pause, or the burst has gone on for long. */
const BURST_GAP_MS = 60_000
const BURST_MS = 600_000
/** Of one team. A lasting version is the state before a deletion, an outside edit or a restore. */
export const VERSIONS_KEPT = { ordinary: 100, lasting: 1000 }

interface Row {
  id: number
  beganAt: number
  at: number
  cause: TeamVersion['cause']
  doc: string
  text: string
}

const docOf = (row: Row | undefined): TeamDoc | null | undefined => row && JSON.parse(row.doc)

/** The texts that each team file has had. */
export class TeamHistory {
  readonly #store: Store
  readonly #now: () => number
  readonly #parse: typeof parseTeam

  constructor(store: Store, now = Date.now, parse = parseTeam) {
    this.#store = store
    this.#now = now
    this.#parse = parse
  }

  /** Keeps the text, unless it is that of the newest version. */
  note(path: string, written: string, cause: Exclude<TeamVersion['cause'], 'found'>): void {
    // Teams can still be read once nothing can be written.
    if (this.#store.failure.aborted || this.#before(path)?.text === written) return
    // Some other file that was opened by mistake, such as one of passwords, is not to be copied.
    if (!/\b(switchboard|agents)["']?\s*:/.test(written) && !this.#before(path)) return
    const { text, doc } = hideSecrets(written, this.#parse)
    this.#store.write(() => {
      const last = this.#before(path)
      if (last?.text === text) return
      const at = this.#now()
      const loses = cause !== 'saved' || deletes(docOf(last), doc)
      const folds = !loses && last?.cause === 'saved' && at - last.at < BURST_GAP_MS && at - last.beganAt < BURST_MS
      if (folds) this.#store.sql('delete from team_history where id = ?').run(last.id)
      if (loses) this.#store.sql('update team_history set lasting = 1 where id = ?').run(last?.id)
      const before = folds ? this.#before(path) : last
      if (before?.text === text) return
      this.#store
        .sql(
          `insert into team_history (path, began_at, at, cause, secrets_left_out, changes, doc, text)
           values (?, ?, ?, ?, ?, ?, ?, ?)`,
        )
        .run(
          [path, folds ? last.beganAt : at, at, before || cause !== 'outside' ? cause : 'found'],
          [Number(text !== written), JSON.stringify(describeChanges(docOf(before), doc)), JSON.stringify(doc), text],
        )
      this.#thin(path, false, VERSIONS_KEPT.ordinary)
      this.#thin(path, true, VERSIONS_KEPT.lasting)
    })
  }

  /** Newest first. */
  list(path: string): TeamVersion[] {
    return this.#store
      .sql<Pick<Row, 'id' | 'at' | 'cause'> & { changes: string; hidden: number }>(
        'select id, at, cause, changes, secrets_left_out as hidden from team_history where path = ? order by id desc',
      )
      .all(path)
      .map(({ changes, hidden, ...row }) => ({ ...row, changes: JSON.parse(changes), secretsLeftOut: hidden > 0 }))
  }

  /** A version's text, and that of the one before it. */
  texts(path: string, id: number): { text: string; before: string } {
    const row = this.#before(path, id + 1)
    if (row?.id !== id)
      throw new Refusal('not-found', `${path} has no version ${id}. See its history for those it has.`)
    return { text: row.text, before: this.#before(path, id)?.text ?? '' }
  }

  paths(): string[] {
    const rows = this.#store.sql<{ path: string }>('select path from team_history group by 1 order by max(id) desc')
    return rows.all().map(({ path }) => path)
  }

  #before(path: string, id = Number.MAX_SAFE_INTEGER): Row | undefined {
    return this.#store
      .sql<Row>(
        'select id, began_at as beganAt, at, cause, doc, text from team_history where path = ? and id < ? order by id desc',
      )
      .get(path, id)
  }

  #thin(path: string, lasting: boolean, kept: number): void {
    const surplus = this.#store.sql<{ id: number }>(
      'select id from team_history where path = ? and lasting = ? order by id desc limit -1 offset ?',
    )
    for (const { id } of surplus.all(path, Number(lasting), kept)) {
      this.#store.sql('delete from team_history where id = ?').run(id)
      // The next version now tells of this one's changes too.
      const next = this.#store
        .sql<Row>('select * from team_history where path = ? and id > ? order by id')
        .get(path, id)
      const changes = describeChanges(docOf(this.#before(path, id)), docOf(next) ?? null)
      this.#store.sql('update team_history set changes = ? where id = ?').run(JSON.stringify(changes), next?.id)
    }
  }
}
