import { print, printJson } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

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
