import { implement } from '@orpc/server'
import { messageOf, Refusal } from '../../../agents/domain/refusal.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { inboxContract } from '../contracts/inbox.ts'
import { batches } from '../feed.ts'

export function inboxRouter({ inbox, runs, secrets, store }: Workbench) {
  const os = implement(inboxContract)
  return {
    counts: os.counts.handler(() => inbox.counts()),
    list: os.list.handler(({ input }) => inbox.list(input.audience, input.limit)),
    answer: os.answer.handler(async ({ input }) => {
      inbox.check(input, input.answer)
      await runs.answer(input.taskId, input.answer)
    }),
    setKey: os.setKey.handler(({ input }) => {
      const wait = runs.waitOf(input.taskId)
      if (wait?.kind !== 'credential' || wait.origin !== input.origin)
        throw new Refusal('not-waiting', 'That key is no longer waited for.')
      secrets.set(wait.origin, input.key)
    }),
    storageFailure: os.storageFailure.handler(async function* ({ signal }) {
      const subscribe = (push: (item: null) => void) => {
        push(null)
        return store.onFailure(() => push(null))
      }
      for await (const _ of batches(subscribe, 0, signal))
        yield store.failure.aborted ? messageOf(store.failure.reason) : null
    }),
    calls: os.calls.handler(({ input }) => inbox.calls(input.teamId)),
  }
}
