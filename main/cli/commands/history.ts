import { createTwoFilesPatch } from 'diff'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { formatProblem } from '../../../agents/domain/team-file.ts'
import { SECRETS_LEFT_OUT, VERSION_CAUSES } from '../../../agents/domain/upkeep.ts'
import { localMinute, print, printable, printJson, table, tell } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

const DIFF_MS = 5000

interface HistoryOptions extends CommonOptions {
  show?: number
  diff?: number
  restore?: number
}

export function historyCommand(team: string, options: HistoryOptions) {
  return withWorkbench(options, async ({ teams, store }) => {
    const { path, gone, current, versions } = teams.versions(team)
    if (versions.length === 0)
      throw new Refusal('not-found', `There are no versions of ${path}. Give the path of a team's YAML file.`)
    const id = options.show ?? options.diff ?? options.restore
    if (id === undefined) {
      if (options.json) return printJson(versions.map((version) => ({ ...version, at: new Date(version.at) })))
      const rows = versions.map((v) => [String(v.id), localMinute(v.at), VERSION_CAUSES[v.cause], v.changes.join('; ')])
      print(table([['Version', 'When', 'How', 'What changed'], ...rows], 4))
      if (gone) tell('The file is gone. --restore VERSION brings it back.')
      return
    }

    const { text, before } = teams.history.texts(path, id)
    if (versions.find((version) => version.id === id)?.secretsLeftOut) tell(SECRETS_LEFT_OUT)
    if (options.restore === undefined) {
      const shown = options.show === undefined ? diffOf(before, text, id) : text
      if (options.json) return printJson({ id, [options.show === undefined ? 'diff' : 'text']: shown })
      return process.stdout.write(process.stdout.isTTY ? printable(shown) : shown)
    }

    const { problems, consent } = teams.restore(path, id)
    await store.committed()
    if (options.json) return printJson({ path, restored: id, problems, consent })
    print(`Restored version ${id} of ${path}.${current ? ` To undo that, restore version ${current}.` : ''}`)
    for (const problem of problems) tell(formatProblem(path, problem))
    if (consent.length > 0) tell('The team will ask for your consent before it runs.')
  })
}

function diffOf(before: string, after: string, id: number): string {
  const patch = createTwoFilesPatch('before', `version ${id}`, before, after, undefined, undefined, {
    timeout: DIFF_MS,
  })
  if (patch === undefined) throw new Refusal('limit', `The versions are too unlike to compare. Use --show ${id}.`)
  return patch
}
