import { History } from 'lucide-react'
import { useState } from 'react'
import { SECRETS_LEFT_OUT, type TeamVersion, VERSION_CAUSES } from '../../agents/domain/upkeep.ts'
import { api } from '../api.ts'
import { useOnce } from '../ledger/use-query.ts'
import { useAction } from '../run/use-action.ts'
import { formatWhen } from '../run/wording.ts'
import { restoreVersion } from '../team/team-session.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { DiffView } from '../ui/diff-view.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { Select } from '../ui/select.tsx'
import { showNotice } from '../ui/toast.tsx'
import styles from './upkeep.module.css'

const COMPARISONS = [
  { value: 'before', label: 'What this version changed' },
  { value: 'now', label: 'What restoring it would change' },
] as const

const goneTeams = () => api.upkeep.goneTeams()
const versionsOf = async ({ path }: { path?: string; revision?: string }) =>
  path === undefined ? undefined : api.upkeep.versions({ path })
const textsOf = async ({ path, id }: { path: string; id?: number }) =>
  id === undefined ? { text: '', before: '' } : api.upkeep.versionTexts({ path, id })

export function HistoryDialog({ onClose }: { onClose: () => void }) {
  const file = useTeam((state) => state.file)
  const gonePaths = useOnce(goneTeams, null).data ?? []
  const paths = [...new Set([...(file ? [file.path] : []), ...gonePaths])]
  const [chosenPath, setChosenPath] = useState<string>()
  const path = chosenPath ?? paths[0]
  const { data, error } = useOnce(versionsOf, { path, revision: file?.revision })
  const versions = data?.versions ?? []
  const [chosenId, setChosenId] = useState<number>()
  const chosen = versions.find(({ id }) => id === chosenId) ?? versions[0]
  const current = data?.current ?? undefined
  const { act, busy, failure } = useAction()

  async function restore(): Promise<void> {
    if (!path || !chosen) return
    await restoreVersion(path, chosen.id)
    showNotice(`Restored the version of ${formatWhen(chosen.at)}. What it replaced is in the history.`)
  }

  const footer = (
    <>
      <p className={styles.failure} role="alert">
        {failure?.message ?? error}
      </p>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={busy || !chosen || chosen.id === current} onClick={() => act(restore)}>
        Restore this version
      </Button>
    </>
  )
  const description = data?.gone ? `${path} is gone. Restore a version to bring it back.` : path
  return (
    <Dialog title="Version history" description={description} widthPx={940} onClose={onClose} footer={footer}>
      {paths.length > 1 && (
        <Select
          label="Team file"
          value={path ?? null}
          options={paths.map((value) => ({ value, label: gonePaths.includes(value) ? `${value} (gone)` : value }))}
          onChange={setChosenPath}
        />
      )}
      <div className={styles.history}>
        <ol className={styles.versions} aria-label="Versions">
          {versions.map((version) => (
            <li key={version.id}>
              <button type="button" aria-current={version === chosen} onClick={() => setChosenId(version.id)}>
                <span className={styles.when}>
                  <strong>{formatWhen(version.at)}</strong>
                  {VERSION_CAUSES[version.cause]}
                  {version.id === current && <em>Current</em>}
                </span>
                {version.changes.map((change) => (
                  <span key={change}>{change}</span>
                ))}
              </button>
            </li>
          ))}
        </ol>
        {path && chosen && <Difference path={path} version={chosen} current={current} />}
        {(data || !path) && !chosen && <EmptyState icon={History} title="No versions yet" />}
      </div>
    </Dialog>
  )
}

function Difference({ path, version, current }: { path: string; version: TeamVersion; current?: number }) {
  const [against, setAgainst] = useState<'before' | 'now'>('before')
  const { data, error } = useOnce(textsOf, { path, id: version.id })
  const now = useOnce(textsOf, { path, id: current }).data
  return (
    <section className={styles.difference} aria-label="Difference">
      <Select variant="ghost" label="Compare" value={against} options={COMPARISONS} onChange={setAgainst} />
      {version.secretsLeftOut && <p className={styles.warning}>{SECRETS_LEFT_OUT}</p>}
      {error && <p className={styles.failure}>{error}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach */}
      <div className={styles.text} tabIndex={0}>
        {data && now && <DiffView before={against === 'now' ? now.text : data.before} after={data.text} by="lines" />}
      </div>
    </section>
  )
}
