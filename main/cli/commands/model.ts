import { existsSync } from 'node:fs'
import { ownModel } from '../../../agents/builtin/gguf-file.ts'
import { DEFAULT_LISTING, formatProgress, formatSize, LISTINGS } from '../../../agents/domain/builtin.ts'
import type { ModelSpec } from '../../../agents/domain/model-spec.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { print, printJson, table, tell, withProgress } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

export function listModelsCommand(options: CommonOptions): Promise<void> {
  return withWorkbench(options, ({ builtin, settings }) => {
    const { defaultModel } = settings.get()
    const models = builtin.downloads.list()
    if (options.json) return printJson({ defaultModel, models })
    const rows = models.map(({ id, name, licence, state, haveBytes }) => {
      const standing = state === 'ready' ? 'downloaded' : haveBytes > 0 ? 'partly downloaded' : 'not downloaded'
      return [id, name, licence, standing, haveBytes > 0 ? formatSize(haveBytes) : '']
    })
    print(table([['Model', 'Name', 'Licence', 'State', 'On disk'], ...rows], 4))
    print(`\nDefault: ${defaultModel ? `${defaultModel.id} (${defaultModel.file ?? defaultModel.provider})` : 'none'}`)
  })
}

export function downloadModelCommand(given: string | undefined, options: CommonOptions): Promise<void> {
  const id = given ?? DEFAULT_LISTING.id
  return withWorkbench(options, async (workbench) => {
    const { downloads } = workbench.builtin
    const { name, licence, state } = downloads.status(id)
    if (state !== 'ready') {
      const size = formatSize(await downloads.sizeBytes(id))
      tell(`${state === 'partial' ? 'Resuming' : 'Downloading'} ${name} (${size}, ${licence}). Ctrl-C pauses.`)
      await withProgress(downloads.download(id), () => formatProgress(downloads.status(id)), { inLogs: true })
    }
    tell(`${name} is downloaded and verified.`)
    if (workbench.settings.get().defaultModel) tell(`To make it your default: switchboard model use ${id}`)
    else await setDefault(workbench, { provider: 'builtin', id })
    if (options.json) printJson(downloads.status(id))
  })
}

export function useModelCommand(idOrFile: string, options: CommonOptions): Promise<void> {
  return withWorkbench(options, async (workbench) => {
    const isListed = LISTINGS.some(({ id }) => id === idOrFile)
    const isFile = !isListed && (/[\\/]|\.gguf$/i.test(idOrFile) || existsSync(idOrFile))
    const spec: ModelSpec = isFile
      ? (await ownModel(idOrFile, process.cwd())).spec
      : { provider: 'builtin', id: idOrFile }
    // Loading it shows a damaged file now, before it replaces a default that works.
    await workbench.builtin.contextTokens(spec)
    await setDefault(workbench, spec)
    if (options.json) printJson(spec)
  })
}

export function removeModelCommand(id: string, options: CommonOptions): Promise<void> {
  return withWorkbench(options, async ({ builtin: { downloads }, settings }) => {
    const { state, haveBytes } = downloads.status(id)
    if (state === 'absent') throw new Refusal('not-found', `${id} is not downloaded, so there is nothing to remove.`)
    await downloads.remove(id)
    tell(`Removed ${id}, freeing ${formatSize(haveBytes)}.`)
    const { defaultModel } = settings.get()
    if (defaultModel?.provider === 'builtin' && defaultModel.id === id && !defaultModel.file)
      tell('It is still your default model: download it again, or choose another.')
    if (options.json) printJson(downloads.status(id))
  })
}

async function setDefault({ settings, store }: Workbench, defaultModel: ModelSpec): Promise<void> {
  settings.set({ defaultModel })
  await store.committed()
  tell(`${defaultModel.id} is now your default model.`)
}
