import { Radar } from 'lucide-react'
import { Refusal } from '../../agents/domain/refusal.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Choice } from './choice.tsx'
import { type ModelDraft, presetDraft, withAddress } from './model-draft.ts'
import { LM_STUDIO, OLLAMA, OTHER, PRESETS } from './presets.ts'
import styles from './settings.module.css'
import type { ModelForm } from './use-model-form.ts'

const SERVERS = PRESETS.map(({ name }) => ({ value: name, label: name }))

/** The programs to look for. `local-model-servers` in local storage gives other addresses, by the preset's name. */
function localServers(): ModelDraft[] {
  const moved: Record<string, string> = JSON.parse(localStorage.getItem('local-model-servers') ?? '{}')
  return [OLLAMA, LM_STUDIO].map((preset) => withAddress(presetDraft(preset), moved[preset.name] ?? preset.baseUrl))
}

export function ServerChoice({ form: { draft, change, key, setOffered } }: { form: ModelForm }) {
  const { act, busy, failure, clear } = useAction()

  function pick(next: ModelDraft) {
    change(next)
    // A key typed for one server must not go to another.
    key.setText('')
  }

  async function look() {
    const servers = localServers()
    const running = await api.models.discover({ addresses: servers.map(({ baseUrl }) => baseUrl) })
    const found = running.find(({ ids }) => ids.length > 0) ?? running[0]
    const server = servers.find(({ baseUrl }) => baseUrl === found?.address)
    if (!server)
      throw new Refusal('not-found', 'Neither Ollama nor LM Studio answers. Start its server, and look again.')
    pick(server)
    setOffered(found?.ids, server)
  }

  return (
    <div className={styles.group}>
      <Choice
        label="Server"
        value={draft.preset.name}
        options={SERVERS}
        onChange={(name) => {
          clear()
          pick(presetDraft(PRESETS.find((preset) => preset.name === name) ?? OTHER))
        }}
      />
      <div className={styles.inline}>
        <Button size="small" variant="ghost" icon={Radar} disabled={busy} onClick={() => act(look)}>
          {busy ? 'Looking…' : 'Look for Ollama or LM Studio'}
        </Button>
      </div>
      {failure && <Notice tone="warn">{failure.message}</Notice>}
    </div>
  )
}
