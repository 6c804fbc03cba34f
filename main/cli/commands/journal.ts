import { formatCost } from '../../../agents/domain/cost.ts'
import { homeTeamId } from '../../../agents/domain/run-file.ts'
import { costUsd } from '../costs.ts'
import { localMinute, oneLine, print, printJson, table, tell } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

const PAGE = 1000
const iso = (at: number) => new Date(at).toISOString()

export function runsCommand(options: CommonOptions & { limit?: number }) {
  return withWorkbench(options, ({ runs, runFiles }) => {
    const listed = runs
      .list({ limit: options.limit ?? -1, wholePrompts: options.json })
      .map((run) => runFiles.withStatedCost(run))
    if (options.json) {
      return printJson(
        listed.map(({ costNano, startedAt, endedAt, importedAt, ...run }) => ({
          ...run,
          startedAt: iso(startedAt),
          endedAt: endedAt && iso(endedAt),
          importedAt: importedAt && iso(importedAt),
          costUsd: costUsd({ costNano, basis: run.basis }),
        })),
      )
    }
    if (listed.length === 0) return print('No runs yet. Start one with: switchboard run TEAM PROMPT')
    const rows = listed.map((r) => [
      r.runId,
      localMinute(r.startedAt),
      oneLine(homeTeamId(r), 200),
      `${r.state}${r.importedAt !== null ? ' (imported)' : r.forkedFrom ? ' (fork)' : ''}`,
      oneLine(r.prompt, 40),
      formatCost(r),
    ])
    print(table([['Run', 'Started', 'Team', 'State', 'Prompt', 'Cost'], ...rows], 5))
  })
}

export function logCommand(runId: string, options: CommonOptions) {
  return withWorkbench(options, ({ runs, wire }) => {
    runs.events(runId)
    const prunedAt = wire.prunedAt(runId)
    if (prunedAt) tell(`This run's envelopes were pruned on ${localMinute(prunedAt)}. Its answer and costs are kept.`)
    for (let page = wire.list({ runId, limit: PAGE }); page.length > 0; ) {
      for (const { seq, at, from, to, taskId, method, summary } of page) {
        if (options.json) printJson({ seq, at: iso(at), from, to, taskId, body: JSON.parse(wire.body(seq)) })
        else print(`${seq}  ${iso(at).slice(11, 23)}  ${from} → ${to}  ${method}  ${oneLine(summary, 70)}`.trimEnd())
      }
      page = wire.list({ runId, limit: PAGE, after: page.at(-1)?.seq })
    }
  })
}

export function traceCommand(runId: string, options: CommonOptions & { to?: string; content?: boolean }) {
  return withWorkbench(options, async ({ traces, settings }) => {
    // Leave to send prompts was given for the collector in the settings, and for no other.
    const target = options.to === undefined ? settings.get().traces : { url: options.to, content: false }
    const content = Boolean(options.content || target?.content)
    if (!target) return printJson(JSON.parse(await traces.json(runId, content)))
    const spans = await traces.send(runId, { url: target.url, content })
    const { origin } = new URL(target.url)
    if (options.json) printJson({ spans, to: origin, content })
    else
      print(
        `Sent ${spans} ${spans === 1 ? 'span' : 'spans'} to ${origin}, ${content ? 'with' : 'without'} prompts and answers.`,
      )
  })
}
