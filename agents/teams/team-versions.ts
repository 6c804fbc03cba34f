import { hash } from 'node:crypto'
import { teamSchema } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { Store } from '../store/store.ts'
import type { TeamLibrary } from './team-library.ts'

/** Each run keeps its team as it was, so that it wakes to the same work whatever has happened to the file. */
export class TeamVersions {
  readonly #store: Store
  readonly #library: TeamLibrary
  readonly #kept = new WeakMap<LoadedTeam, string>()

  constructor(store: Store, library: TeamLibrary) {
    this.#store = store
    this.#library = library
  }

  /** Call in a write. Returns the version's hash. */
  keep(loaded: LoadedTeam): string {
    const known = this.#kept.get(loaded)
    if (known) return known
    const json = JSON.stringify({ ...loaded.team, order: loaded.order })
    const key = hash('sha256', `${loaded.path}\n${json}`, 'base64url')
    this.#store.sql('insert or ignore into team_versions values (?, ?, ?, ?)').run(key, loaded.id, loaded.path, json)
    this.#store.afterCommit(() => this.#kept.set(loaded, key))
    return key
  }

  /** Only the wallets are today's: a budget that was raised or cut since then counts. */
  load(key: string): LoadedTeam {
    const row = this.#store
      .sql<{ id: string; path: string; team: string }>(
        'select team_id as id, path, team from team_versions where hash = ?',
      )
      .get(key)
    if (!row) throw new Error(`The team version ${key} is missing`)
    const { order, ...kept } = JSON.parse(row.team)
    const team = teamSchema.parse(kept)
    const today = this.#library.peek(row.path)
    if (today?.id === row.id) {
      for (const [id, agent] of Object.entries(team.agents))
        agent.wallet = today.team.agents[id]?.wallet ?? agent.wallet
    }
    return { ...row, team, order }
  }
}
