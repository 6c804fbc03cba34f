import type { RunListing } from '../../agents/domain/reports.ts'
import { homeTeamId, MAX_RUN_FILE_BYTES, RUN_FILE_ENDING } from '../../agents/domain/run-file.ts'
import { slug } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { saveFile } from '../files/save-file.ts'
import { announceChange } from '../run/changes.ts'
import { showNotice } from '../ui/toast.tsx'

export async function exportRun(run: RunListing): Promise<void> {
  const pieces: Blob[] = []
  for await (const piece of await api.runFiles.export({ runId: run.runId })) pieces.push(new Blob([piece]))
  saveFile(`${slug(homeTeamId(run))}-${run.runId.slice(-8)}${RUN_FILE_ENDING}`, ...pieces)
  showNotice(
    'Keys are taken out of the file, but it holds the run’s prompts, answers and files, and the team’s instructions.',
  )
}

export async function importRun(file: File): Promise<void> {
  if (file.size > MAX_RUN_FILE_BYTES)
    throw new Error(`${file.name} is larger than ${MAX_RUN_FILE_BYTES / 2 ** 20} MB, the limit for a run file.`)
  const { known } = await api.runFiles.import(textOf(file))
  announceChange()
  showNotice(known ? `${file.name} was imported before.` : `Imported ${file.name}.`)
}

async function* textOf(file: File): AsyncGenerator<string> {
  yield* file.stream().pipeThrough(new TextDecoderStream())
}
