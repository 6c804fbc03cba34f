// The official SDK's server. "chunks N" is answered in that many chunks, and anything else is echoed.
import { execFileSync } from 'node:child_process'
import { mkdtempDisposableSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { DatabaseTaskStore } from '@a2a-js/sdk/server/database'
import { jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import Database from 'better-sqlite3'
import express from 'express'
import { Kysely, SqliteDialect } from 'kysely'
import { answerParent } from '../rig/child.ts'

/** With the same journal mode and syncing as Switchboard's database. */
function sqliteStore() {
  const dir = mkdtempDisposableSync(join(tmpdir(), 'switchboard-bench-'))
  process.on('exit', dir.remove).on('SIGTERM', () => process.exit())
  const path = join(dir.path, 'tasks.db')
  const migrator = join(import.meta.dirname, '../node_modules/@a2a-js/sdk/dist/cli/a2a_db.js')
  execFileSync(process.execPath, [migrator, 'upgrade', '--url', `sqlite:${path}`])
  const database = new Database(path)
  database.exec('pragma journal_mode = wal; pragma synchronous = normal')
  return new DatabaseTaskStore(new Kysely({ dialect: new SqliteDialect({ database }) }))
}

const executor = {
  async execute({ taskId, contextId, userMessage }, bus) {
    const status = (state) =>
      bus.publish(
        AgentEvent.statusUpdate(
          TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state, timestamp: new Date().toISOString() } }),
        ),
      )
    const write = (text, append) => {
      const artifact = { artifactId: 'answer', parts: [{ text }] }
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, append })))
    }
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })))
    status('TASK_STATE_WORKING')
    const said = userMessage.parts[0].content.value
    const chunks = Number(/^chunks (\d+)$/.exec(said)?.[1] ?? 0)
    for (let n = 0; n < chunks; n++) write(`${n} `, n > 0)
    if (chunks === 0) write(said, false)
    status('TASK_STATE_COMPLETED')
    bus.finished()
  },
  async cancelTask() {},
}

const card = AgentCard.fromJSON({
  name: 'Echo',
  capabilities: { streaming: true },
  supportedInterfaces: [{ url: '/a2a', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
})
const store = process.argv[2] === 'sqlite' ? sqliteStore() : new InMemoryTaskStore()
const requestHandler = new DefaultRequestHandler(card, store, executor)
const server = express()
  .use('/a2a', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  .listen(0, '127.0.0.1', () => answerParent({ url: () => `http://127.0.0.1:${server.address().port}/a2a` }))
