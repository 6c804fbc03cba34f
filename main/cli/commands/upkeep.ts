import { resolve } from 'node:path'
import { exactUsd } from '../../../agents/domain/money.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { counted, formatBytes, type Progress, prunedThings, restoreWarnings } from '../../../agents/domain/upkeep.ts'
import { refuseIfInUse, restore } from '../../../agents/upkeep/restore.ts'
import { planRestore } from '../../../agents/upkeep/restore-plan.ts'
import { defaultDataDir } from '../../open-workbench.ts'
import { confirm, mayAsk } from '../prompt.ts'
import { localMinute, print, printJson, tell, withProgress } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

const DAY_MS = 86_400_000

export function backupCommand(file: string, options: CommonOptions & { force?: boolean }) {
  return withWorkbench(options, async ({ upkeep }) => {
    const report = await withProgress(upkeep.backUp(file, options.force), () => progressText(upkeep.progress))
    if (options.json) return printJson(report)
    const contents = `${counted(report.runs, 'run')}, the ledger and ${counted(report.teamFiles, 'team file')}`
    print(`Backed up ${contents} to ${report.file} (${formatBytes(report.sizeBytes)}).`)
    print(`Left out:${report.leftOut.map((item) => `\n- ${item}`).join('')}`)
  })
}

/** Opens no workbench, so it works where the database is past opening. */
export async function restoreCommand(file: string, options: CommonOptions & { dryRun?: boolean; yes?: boolean }) {
  const dataDir = resolve(options.data ?? defaultDataDir())
  if (!options.dryRun) refuseIfInUse(dataDir)
  const plan = planRestore(dataDir, resolve(file))
  const { madeAt, forgotten } = plan
  const warnings = restoreWarnings(plan)
  const made = madeAt === null ? 'a copy of the database' : `a backup of ${localMinute(madeAt)}`
  tell(`${plan.file} is ${made}, with ${counted(plan.runs, 'run')}.${warnings.map((line) => `\n- ${line}`).join('')}`)
  let keptIn: string | null = null
  if (!options.dryRun) {
    if (!options.yes && !(mayAsk(options) && (await confirm('Restore it?'))))
      throw new Refusal('needs-consent', 'Nothing was changed. To go ahead, run the command again with --yes.')
    let progress: Progress | null = null
    const restoring = restore(dataDir, plan.file, (now) => {
      progress = now
    })
    keptIn = await withProgress(restoring, () => progressText(progress))
  }
  if (!options.json) return keptIn && print(`Restored. What it replaced is in ${keptIn}.`)
  printJson({
    ...plan,
    madeAt: madeAt && new Date(madeAt),
    forgotten: forgotten && { runs: forgotten.runs, spentUsd: exactUsd(forgotten.spentNano) },
    warnings,
    keptIn,
  })
}

export function pruneCommand(options: CommonOptions & { before?: number; olderThan?: number; dryRun?: boolean }) {
  const { olderThan, dryRun = false } = options
  const before = olderThan === undefined ? options.before : Date.now() - olderThan * DAY_MS
  if (before === undefined) throw new Refusal('bad-input', 'Say which runs: --before 2027-01-31, or --older-than DAYS.')
  return withWorkbench(options, async ({ upkeep }) => {
    const report = await withProgress(upkeep.prune(before, dryRun), () => progressText(upkeep.progress))
    if (options.json) return printJson({ before: new Date(before), dryRun, ...report })
    const [things, size] = [prunedThings(report), formatBytes(report.freedBytes)]
    print(dryRun ? `Would prune ${things}: about ${size}.` : `Pruned ${things}. The database shrank by ${size}.`)
  })
}

function progressText(progress: Progress | null): string {
  const { doing = '', fraction } = progress ?? {}
  return `${doing}… ${fraction === undefined ? '' : `${Math.floor(fraction * 100)}%`}`
}
