import { createRouterClient } from '@orpc/server'
import { expect, test } from 'vitest'
import { createRouter } from '../../main/rpc/router.ts'
import { Serving } from '../../main/server/serving.ts'
import { openDesk } from '../support/desk.ts'

test("a stream's refusal reaches the window with its code and its words", async () => {
  const { workbench } = await openDesk({ agents: { a: {} } })
  const api = createRouterClient(createRouter(workbench, { kind: 'browser', serving: new Serving(workbench) }))
  for (const open of [api.runs.follow, api.runFiles.export]) {
    const stream = await open({ runId: 'gone' })
    await expect(stream.next()).rejects.toMatchObject({ code: 'not-found', status: 400 })
  }
})
