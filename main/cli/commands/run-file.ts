import { createReadStream, existsSync } from 'node:fs'
import { rename, rm, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { print, printJson } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

export function exportCommand(runId: string, file: string, options: CommonOptions & { force?: boolean }) {
  return withWorkbench(options, async ({ runFiles }) => {
    const path = resolve(file)
    if (!options.force && existsSync(path))
      throw new Refusal('conflict', `${path} exists already. Name another file, or replace it with --force.`)
    const partial = `${path}.${process.pid}.partial`
    try {
      await writeFile(partial, runFiles.export(runId), { flag: 'wx' })
      await rename(partial, path)
    } catch (error) {
      if (existsSync(partial)) await rm(partial)
      throw explained(error, `Cannot write ${path}`)
    }
    if (options.json) return printJson({ runId, path })
    print(
      `Wrote ${path}\nIt holds the run's prompts, answers and files, and its team's instructions. Share it with care.`,
    )
  })
}

export function importCommand(file: string, options: CommonOptions) {
  return withWorkbench(options, async ({ runFiles }) => {
    const result = await runFiles.import(textOf(file)).catch((error) => {
      throw explained(error, `Cannot read ${resolve(file)}`)
    })
    if (options.json) return printJson(result)
    print(`${result.known ? 'This file was imported before, as' : 'Imported as'} run ${result.runId}`)
    print(`Replay it from History in the window, or read it with: switchboard log ${result.runId}`)
  })
}

/** Opens the file only once it is read, so that a failure to open it has someone to hear it. */
async function* textOf(file: string): AsyncGenerator<string> {
  yield* createReadStream(file, 'utf8')
}

function explained(error: unknown, what: string): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error
  return new Refusal('bad-input', `${what}: ${error.message.split(',')[0]}. Check the path.`)
}
