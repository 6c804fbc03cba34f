import { headlineOf, type InboxItem } from '../../../agents/domain/inbox.ts'
import { callerNameOf } from '../../../agents/domain/serving.ts'
import { describeWait, remedy, waitJson } from '../run/wait-text.ts'
import { oneLine, print, printJson } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

export function inboxCommand(options: CommonOptions): Promise<void> {
  return withWorkbench(options, ({ inbox }) => {
    const waiting = inbox.list('owner')
    if (options.json)
      return printJson({ waiting: waiting.map(itemJson), forCallers: inbox.list('callers').map(itemJson) })
    for (const item of waiting) {
      const caller = callerNameOf(item.caller)
      print(`${item.teamName}${caller === undefined ? '' : `, called by ${caller}`}: "${oneLine(item.prompt, 60)}"`)
      print(`${headlineOf(item)}. ${describeWait(item.wait)}\n\n  ${remedy(item).join('\n  ')}\n`)
    }
    const { callers } = inbox.counts()
    print(waiting.length > 0 ? `Waiting for you: ${waiting.length}` : 'Nothing waits for you.')
    if (callers > 0) print(`Waiting for outside callers to answer: ${callers}`)
  })
}

function itemJson({ taskId, turn, runId, teamId, teamPath, caller, agent, since, wait }: InboxItem) {
  return {
    taskId,
    turn,
    runId,
    teamId,
    teamPath,
    caller,
    agent,
    since: new Date(since).toISOString(),
    ...waitJson(wait),
  }
}
