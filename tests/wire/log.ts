import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Journal } from '../../agents/store/journal.ts'
import { Store } from '../../agents/store/store.ts'
import { recordCrossing } from '../../agents/store/wiretap.ts'
import { Wire } from '../../agents/wire/wire.ts'
import { scratchDir } from '../support/desk.ts'

/** A journal to write crossings into, between the caller `ada` and the agent `desk`. */
export function openLog() {
  const dir = scratchDir()
  const store = new Store(join(dir, 'switchboard.db'))
  onTestFinished(() => store.close())
  const journal = new Journal(store)
  const cross = (runId, envelope, body, { carriage = {}, ...about } = {}) =>
    recordCrossing(
      journal,
      { runId, taskId: 'task' },
      { envelope, body, carriage: { binding: 'JSONRPC', dialect: '0.3', ...carriage }, ...about },
    )
  const back = { from: 'desk', to: 'caller:ada' }
  return {
    dir,
    store,
    wire: new Wire(store),
    request: (runId, body = {}, more = {}) =>
      cross(runId, { from: 'caller:ada', to: 'desk', kind: 'request', method: 'message/stream' }, body, more),
    reply: (runId, requestSeq, body, more = {}) =>
      cross(runId, { ...back, kind: 'reply', method: 'task', requestSeq }, body, more),
    status: (runId, requestSeq, state) =>
      cross(runId, { ...back, kind: 'event', method: 'statusUpdate', requestSeq }, {}, { state }),
    chunk: (runId, requestSeq, text) =>
      cross(
        runId,
        { ...back, kind: 'event', method: 'artifactUpdate', requestSeq },
        { result: { kind: 'artifact-update', artifact: { parts: [{ kind: 'text', text }] } } },
      ),
  }
}

/** The content of every page, oldest first. */
export function readPages(read, query) {
  const pages = [read(query)]
  while (!pages.at(-1).done) pages.push(read({ ...query, cursor: pages.at(-1).cursor }))
  const contents = pages.map(({ content }) => content)
  return query.backward ? contents.reverse() : contents
}

export function find(wire, scope, filter = {}, more = {}) {
  return readPages((query) => wire.page(query), { scope, filter, limit: 1000, ...more }).flat()
}
