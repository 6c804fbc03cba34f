import { structuredPatch } from 'diff'
import { MEASURES, measureCells, REUSE_NOTE, verdictOf } from '../../../agents/domain/comparison-words.ts'
import { exactUsd } from '../../../agents/domain/money.ts'
import {
  compareRunViews,
  type FiguresPair,
  type RunComparison,
  type TaskPair,
  tokensOf,
} from '../../../agents/domain/run-comparison.ts'
import type { WorkFigures } from '../../../agents/domain/run-figures.ts'
import { isImported } from '../../../agents/domain/run-file.ts'
import type { RunView } from '../../../agents/domain/run-view.ts'
import { costUsd } from '../costs.ts'
import { localMinute, oneLine, print, printJson, table } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

const DIFF_TIMEOUT_MS = 1000

const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`

export function compareCommand(runIdA: string, runIdB: string, options: CommonOptions) {
  return withWorkbench(options, ({ runs }) => {
    const [a, b] = [runs.view(runIdA), runs.view(runIdB)]
    const comparison = compareRunViews(a, b)
    if (options.json) return printJson({ a: runJson(a), b: runJson(b), ...comparisonJson(comparison) })
    const { answers, tasks, agents, total } = comparison
    print(table([heading('A', a), heading('B', b)], Infinity))
    print(`\nAnswers (- A, + B)\n${answerDiff(answers) || 'No difference.'}\n`)
    print(table([['Task', 'A', 'B', '', 'Message'], ...tasks.map(taskRow)], Infinity))
    for (const measure of MEASURES) {
      const rows = [...agents, { ...total, agent: 'Whole run' }].map((pair) => [
        pair.agent,
        ...measureCells(pair, measure, seconds),
      ])
      print(`\n${table([[measure, 'A', 'B', 'Change'], ...rows])}`)
    }
    if (!total.difference) print(`\n${REUSE_NOTE}`)
  })
}

function heading(side: string, run: RunView): string[] {
  const origin = isImported(run) ? 'imported' : run.forkOf ? `${run.forkOf.kind} of ${run.forkOf.runId}` : ''
  return [side, run.runId, localMinute(run.startedAt), run.state, oneLine(run.prompt, 40), origin]
}

function taskRow(pair: TaskPair): string[] {
  const { a, b, depth } = pair
  const agents = [...new Set([a?.agent, b?.agent])].filter(Boolean).join(' / ')
  const request = oneLine((b ?? a)?.request ?? '', 40)
  return ['  '.repeat(depth) + agents, a?.state ?? '–', b?.state ?? '–', verdictOf(pair), request]
}

/** By lines. Answers that are too unlike for that are given whole. */
function answerDiff({ a, b }: RunComparison['answers']): string {
  const [before, after] = [a && `${a}\n`, b && `${b}\n`]
  const patch = structuredPatch('A', 'B', before, after, '', '', { context: 3, timeout: DIFF_TIMEOUT_MS })
  if (!patch) return `${a.replace(/^/gm, '-')}\n${b.replace(/^/gm, '+')}`
  return patch.hunks.map(({ lines }) => lines.join('\n')).join('\n…\n')
}

function runJson(run: RunView) {
  const { runId, teamId, state, prompt, forkOf } = run
  return { runId, teamId, state, prompt, forkedFrom: forkOf?.runId ?? null, imported: isImported(run) }
}

function comparisonJson({ answers, tasks, agents, total }: RunComparison) {
  const taskJson = (task: TaskPair['a']) =>
    task ? { taskId: task.id, agent: task.agent, state: task.state, ...figuresJson(task.figures) } : null
  return {
    answers: { ...answers, same: answers.a === answers.b, diff: answerDiff(answers) },
    tasks: tasks.map(({ depth, a, b, changed }) => ({ depth, a: taskJson(a), b: taskJson(b), changed })),
    agents: Object.fromEntries(agents.map((pair) => [pair.agent, pairJson(pair)])),
    total: pairJson(total),
  }
}

function pairJson({ a, b, difference: by }: FiguresPair) {
  const usd = by && by.costNano !== null ? exactUsd(by.costNano) : null
  return {
    a: a ? figuresJson(a) : null,
    b: b ? figuresJson(b) : null,
    difference: by && { workMs: by.workMs, tokens: by.tokens, costUsd: usd, basis: by.basis },
  }
}

function figuresJson(figures: WorkFigures) {
  const { workMs, reused, claims } = figures
  const spend = claims ? { ...figures.spend, basis: 'unknown' as const } : figures.spend
  return { workMs, calls: spend.calls, tokens: tokensOf(figures), costUsd: costUsd(spend), basis: spend.basis, reused }
}
