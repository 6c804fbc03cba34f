import { argumentLines, editableText, type InboxItem, type Need, takesJson } from '../../../agents/domain/inbox.ts'
import { exactUsd } from '../../../agents/domain/money.ts'

/** All that a person must read to answer. */
export function describeWait(wait: Need): string {
  if (wait.kind !== 'approval') return wait.question
  const body = wait.tool ? argumentLines(wait).map(argumentText) : [editableText(wait)]
  const files = wait.files?.map(({ name }) => `File: ${name}`) ?? []
  return `${wait.question}\n\n${[...body, ...files].join('\n')}`
}

/** A value's lines are marked, so that none of them can pass for another argument. */
function argumentText([name, text]: [string, string]): string {
  const label = /^[\w-]+$/.test(name) ? name : JSON.stringify(name)
  return text.includes('\n') ? `  ${label}:\n${text.replace(/^/gm, '  | ')}` : `  ${label}: ${text}`
}

export function waitJson(wait: Need) {
  const { kind, question } = wait
  if (wait.kind === 'approval')
    return { kind, question: `${question}\n\n${wait.output}`, output: wait.output, tool: wait.tool }
  if (wait.kind === 'funds')
    return { kind, question, neededUsd: exactUsd(wait.shortfall.neededNano), limit: wait.shortfall.scope }
  return { kind, question }
}

/** The commands that carry a waiting run on. An answer names its turn, so that it cannot reach the task's next wait. */
export function remedy(item: Pick<InboxItem, 'wait' | 'taskId' | 'turn' | 'runId' | 'capNano'>): string[] {
  const { wait, taskId, turn, runId, capNano } = item
  const resume = `switchboard resume ${runId}`
  const answer = (text: string) => `switchboard answer ${taskId} ${text} --turn ${turn}`
  if (wait.kind === 'question') return [answer('"your answer"')]
  if (wait.kind === 'approval')
    return [`${answer('approve')} [--edit ${takesJson(wait) ? 'JSON' : 'TEXT'}]`, `${answer('refuse')} [--reason TEXT]`]
  if (wait.kind !== 'funds') return [resume]
  const { scope, agent, caller, neededNano } = wait.shortfall
  if (scope === 'caller') return [`switchboard token change ${JSON.stringify(caller)} --budget USD`, resume]
  if (scope === 'run') return [`${resume} --max-cost ${exactUsd(capNano + neededNano)}`]
  return [
    scope === 'wallet' ? `switchboard wallet TEAM ${agent} --add ${exactUsd(neededNano)}` : 'switchboard cap USD',
    resume,
  ]
}
