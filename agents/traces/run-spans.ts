import type { Attributes } from '@opentelemetry/api'
import type { Facts, JournalEvent } from '../domain/events.ts'
import { outputText, type TaskView } from '../domain/run-view.ts'
import { agentName } from '../domain/team.ts'
import { chatAttributes, clipped, costAttributes, messages } from './attributes.ts'
import type { Charge, TracedRun } from './traced-run.ts'

/** A finished span. `key` is unique in its trace, and a parent comes before its children. */
export interface SpanPlan {
  key: string
  parentKey: string | null
  name: string
  /** The work was done by another program. */
  client?: boolean
  startMs: number
  endMs: number
  attributes: Attributes
  /** The reason may quote a prompt, so it is content. */
  error?: { type: string; reason?: string }
}

type Paid = { charge: Charge; fromMs: number; at: number }

/** Costs and tokens are on calls only, so that a sum over the spans counts each once. */
export function* runSpans(record: TracedRun): Generator<SpanPlan> {
  const events = Map.groupBy(record.events, ({ taskId }) => taskId)
  for (const task of Object.values(record.run.tasks)) {
    yield taskSpan(record, task, events.get(task.id) ?? [])
    yield* callSpans(record, task, events.get(task.id) ?? [])
  }
}

function taskSpan({ run, team, content }: TracedRun, task: TaskView, events: JournalEvent[]): SpanPlan {
  const agent = team.agents[task.agent]
  const name = agentName(task.agent, agent)
  const asked = content?.messageOf(task.id)?.parts.flatMap(({ text, data }) => text ?? JSON.stringify(data) ?? [])
  const failed = task.state === 'failed' || task.state === 'rejected'
  const fee = events.map(({ fact }) => fact).find((fact) => fact.type === 'fee')
  return {
    key: task.id,
    parentKey: task.parentId,
    name: `invoke_agent ${name}`,
    client: agent?.url !== undefined,
    startMs: task.openedAt,
    endMs: task.endedAt ?? run.endedAt ?? run.activeAt,
    error: failed ? { type: task.state, reason: content && clipped(task.statusText ?? '') } : undefined,
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.provider.name': agent?.url ? 'a2a' : 'switchboard',
      'gen_ai.agent.id': task.agent,
      'gen_ai.agent.name': name,
      'gen_ai.conversation.id': run.contextId,
      'server.address': URL.parse(agent?.url ?? '')?.hostname,
      'switchboard.team.id': run.teamId,
      'switchboard.run.id': run.runId,
      'switchboard.caller': run.caller,
      'switchboard.task.id': task.id,
      'switchboard.task.state': task.state,
      'switchboard.total_cost.nano_usd': task.total.costNano,
      'switchboard.total_cost.basis': task.total.basis,
      'switchboard.fee.nano_usd': fee?.amountNano,
      'gen_ai.input.messages': asked && messages('user', asked.join('\n\n')),
      'gen_ai.output.messages':
        content && task.state === 'completed' ? messages('assistant', outputText(task), { finish: 'stop' }) : undefined,
    },
  }
}

/** A receipt is written just before the step that it paid for. One that no step follows was for a call that broke off. */
function* callSpans(record: TracedRun, task: TaskView, events: JournalEvent[]): Generator<SpanPlan> {
  let unclaimed: Paid[] = []
  // Neither a pause nor an earlier try is part of a call's time.
  let readyAt = task.openedAt
  for (const { fact, at, seq } of events) {
    const charge = fact.type === 'cost' && fact.spend.calls > 0 && record.charges.get(fact.entryId)
    if (charge) unclaimed.push({ charge, fromMs: readyAt, at })
    if (charge || fact.type === 'step' || (fact.type === 'task-state' && fact.state === 'working')) readyAt = at
    if (fact.type !== 'step') continue
    const paid = fact.kind === 'model' ? unclaimed.pop() : undefined
    if (paid) yield paidSpan(record, task, { ...paid, fromMs: Math.max(paid.fromMs, at - fact.durationMs) }, 'chat')
    if (fact.kind !== 'tool' && fact.kind !== 'skill') continue
    const credits = unclaimed.filter(({ charge }) => !hasTokens(charge)).map(({ charge }) => charge)
    unclaimed = unclaimed.filter(({ charge }) => hasTokens(charge))
    yield toolSpan(record, task, { ...fact, seq, at }, credits)
  }
  for (const paid of unclaimed) {
    const span = paidSpan(record, task, paid, hasTokens(paid.charge) ? 'chat' : 'execute_tool')
    yield { ...span, error: { type: task.state === 'canceled' ? 'canceled' : 'cut_off' } }
  }
}

const hasTokens = ({ inputTokens, outputTokens }: Charge) => inputTokens + outputTokens > 0

function paidSpan(record: TracedRun, task: TaskView, paid: Paid, operation: 'chat' | 'execute_tool'): SpanPlan {
  const { charge, fromMs, at } = paid
  return {
    key: `receipt/${charge.id}`,
    parentKey: task.id,
    name: `${operation} ${charge.model}`,
    client: operation === 'chat',
    startMs: Math.min(fromMs, at),
    endMs: at,
    attributes:
      operation === 'chat'
        ? chatAttributes(record, task.agent, charge)
        : { 'gen_ai.operation.name': operation, 'gen_ai.tool.name': charge.model, ...costAttributes([charge]) },
  }
}

function toolSpan(
  { content, resultOf }: TracedRun,
  task: TaskView,
  step: Facts['step'] & { seq: number; at: number },
  credits: Charge[],
): SpanPlan {
  const result = resultOf(step.seq)
  const failed = result instanceof Object && 'failed' in result ? String(result.failed) : undefined
  return {
    key: `step/${step.seq}`,
    parentKey: task.id,
    name: `execute_tool ${step.label}`,
    startMs: step.at - step.durationMs,
    endMs: step.at,
    error: failed === undefined ? undefined : { type: 'tool_failed', reason: content && clipped(failed) },
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': step.label,
      'gen_ai.tool.type': step.kind === 'skill' ? 'function' : 'extension',
      'gen_ai.tool.call.arguments': content && step.detail,
      'gen_ai.tool.call.result': content && clipped(JSON.stringify(result ?? null)),
      ...costAttributes(credits),
    },
  }
}
