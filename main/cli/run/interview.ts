import {
  credentialLabel,
  editableText,
  editProblem,
  headlineOf,
  type InboxItem,
  type ItemOf,
  mergeShared,
  needs,
  suggestedNano,
  takesJson,
} from '../../../agents/domain/inbox.ts'
import { exactUsd, parseUsd } from '../../../agents/domain/money.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { callerNameOf } from '../../../agents/domain/serving.ts'
import type { Answer } from '../../../agents/domain/task-state.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { ask, edit } from '../prompt.ts'
import { tell } from '../terminal.ts'
import { describeWait } from './wait-text.ts'

/** `quit` leaves this and everything after it for later. */
type Outcome = 'done' | 'later' | 'quit'

const declined = (typed: string | undefined): Outcome => (typed === undefined ? 'quit' : 'later')

/** Asks the person at the terminal for all that one run waits for. */
export class Interview {
  readonly #workbench: Workbench
  readonly #runId: string
  readonly #leftForLater = new Set<string>()
  #quit = false

  constructor(workbench: Workbench, runId: string) {
    this.#workbench = workbench
    this.#runId = runId
  }

  /** Returns whether the run has been given something to go on with. */
  async askAll(): Promise<boolean> {
    const items = [...mergeShared(this.#workbench.inbox.inRun(this.#runId))].filter(
      ([key, { wait }]) => !this.#leftForLater.has(key) && wait.kind !== 'interrupted',
    )
    let moved = false
    for (const [index, [key, item]] of items.entries()) {
      if (this.#quit) break
      const place = items.length > 1 ? ` (${index + 1} of ${items.length})` : ''
      tell(`\n${headlineOf(item)}${place}\n${describeWait(item.wait)}\n`)
      const outcome = await this.#settle(item)
      if (outcome === 'done') moved = true
      else this.#leftForLater.add(key)
      this.#quit = outcome === 'quit'
    }
    return moved
  }

  async #settle(item: InboxItem): Promise<Outcome> {
    try {
      if (needs(item, 'approval')) return await this.#judge(item)
      if (needs(item, 'funds')) return await this.#fund(item)
      if (needs(item, 'credential')) return await this.#takeKey(item)
      const text = await ask('Your answer (Enter alone for later): ')
      return text ? await this.#answer(item, { kind: 'text', text }) : declined(text)
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'storage') throw error
      tell(error.message)
      return error.code === 'bad-input' ? this.#settle(item) : 'later'
    }
  }

  async #judge(item: ItemOf<'approval'>): Promise<Outcome> {
    let edited: string | undefined
    for (;;) {
      const typed = await ask(`[a]pprove${edited === undefined ? '' : ' the edit'}, [e]dit, [r]efuse or [l]ater? `)
      const choice = ['approve', 'edit', 'refuse', 'later'].find(
        (word) => typed && word.startsWith(typed.toLowerCase()),
      )
      if (typed === undefined || choice === 'later') return declined(typed)
      if (choice === 'refuse') {
        const reason = await ask('Why? (optional) ')
        return reason === undefined ? 'quit' : this.#answer(item, { kind: 'refuse', reason: reason || undefined })
      }
      if (choice === 'edit') {
        edited = (await edit(edited ?? editableText(item.wait), takesJson(item.wait) ? 'json' : 'md')) || edited
        tell(`\n${describeWait({ ...item.wait, question: 'It now reads:', output: edited ?? item.wait.output })}\n`)
      }
      const problem = edited === undefined ? undefined : editProblem(item.wait, edited)
      if (problem) tell(problem)
      else if (choice === 'approve') return this.#answer(item, { kind: 'approve', edit: edited })
    }
  }

  async #fund({ wait, capNano, teamPath }: ItemOf<'funds'>): Promise<Outcome> {
    const { books, callers, runs, settings, teams } = this.#workbench
    const { scope, agent, neededNano, caller = '' } = wait.shortfall
    const name = callerNameOf(caller) ?? caller
    const limit = {
      wallet: {
        label: `Add to ${agent}'s wallet`,
        nowNano: 0,
        set: (nano: number) => books.topUp(teams.describe(teamPath), agent, nano),
      },
      run: { label: 'New cap for this run', nowNano: capNano, set: undefined },
      folder: {
        label: 'New monthly cap, all teams',
        nowNano: settings.get().monthlyCapNano,
        set: (monthlyCapNano: number) => settings.set({ monthlyCapNano }),
      },
      caller: {
        label: `New daily budget for ${name}`,
        nowNano: callers.list().find((other) => other.name === name)?.dailyBudgetNano ?? 0,
        set: (dailyBudgetNano: number) => callers.change(name, { dailyBudgetNano }),
      },
    }[scope]
    const enough = exactUsd(suggestedNano(limit.nowNano, neededNano))
    // Enter alone must never spend.
    const typed = await ask(`${limit.label}, in dollars (${enough} is enough; Enter alone for later): `)
    if (!typed) return declined(typed)
    const nano = parseUsd(typed)
    if (nano === undefined || nano <= limit.nowNano)
      throw new Refusal('bad-input', `Give more than ${exactUsd(limit.nowNano)}, in plain digits such as ${enough}.`)
    await limit.set?.(nano)
    await runs.resume(this.#runId, scope === 'run' ? nano : undefined)
    return 'done'
  }

  async #takeKey(item: ItemOf<'credential'>): Promise<Outcome> {
    const prompt = `${credentialLabel(item)} (hidden, for this command only; Enter alone for later): `
    const key = await ask(prompt, { secret: true })
    if (!key) return declined(key)
    this.#workbench.secrets.set(item.wait.origin, key)
    await this.#workbench.runs.resume(this.#runId)
    return 'done'
  }

  async #answer(item: InboxItem, answer: Answer): Promise<Outcome> {
    this.#workbench.inbox.check(item, answer)
    await this.#workbench.runs.answer(item.taskId, answer)
    return 'done'
  }
}
