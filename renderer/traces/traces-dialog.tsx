import { useState } from 'react'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { useLive } from '../run/use-live.ts'
import { useSettings } from '../settings/settings-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input, Switch, Textarea } from '../ui/field.tsx'
import styles from './traces.module.css'

const loadSecrecy = async () => ({ kept: await api.traces.hasHeaders(), lasting: (await api.app.info()).keychain })

export function TracesDialog({ onClose }: { onClose: () => void }) {
  const saved = useSettings(({ settings }) => settings?.traces)
  const [url, setUrl] = useState(saved?.url ?? '')
  const [content, setContent] = useState(saved?.content ?? false)
  const [headers, setHeaders] = useState<string>()
  const [tested, setTested] = useState<string>()
  const { data: secrecy } = useLive('traces', loadSecrecy, true)
  const { act, busy, failure } = useAction()
  const form = JSON.stringify([url, headers])
  const kept = secrecy?.kept && headers === undefined && URL.parse(url)?.origin === URL.parse(saved?.url ?? '')?.origin

  async function save(target: { url: string; content: boolean } | null) {
    useSettings.setState({ settings: await api.traces.configure({ target, headers: target ? headers : undefined }) })
    onClose()
  }

  async function test() {
    setTested(undefined)
    await api.traces.test({ url, headers })
    setTested(form)
  }

  const footer = (
    <>
      <Button className={styles.test} disabled={busy} onClick={() => act(test)}>
        Send a test span
      </Button>
      {saved ? (
        <Button disabled={busy} onClick={() => act(() => save(null))}>
          Turn off
        </Button>
      ) : (
        <Button onClick={onClose}>Cancel</Button>
      )}
      <Button type="submit" variant="primary" disabled={busy}>
        {saved ? 'Save' : 'Turn on'}
      </Button>
    </>
  )
  const keeping = secrecy?.lasting ? 'Kept in the keychain' : 'Kept until Switchboard quits'
  return (
    <Dialog
      title="Export traces"
      description="Sends each run of every team, as it ends, to an OpenTelemetry collector: its tasks, calls, times, tokens and cost."
      footer={footer}
      onClose={onClose}
      onSubmit={() => act(() => save({ url, content }))}
    >
      <Field label="Collector’s address" hint="OTLP over HTTP.">
        <Input value={url} placeholder="http://localhost:4318" onChange={(event) => setUrl(event.target.value)} />
      </Field>
      <Field label="Headers (optional)" hint={`One a line. ${keeping}, and sent to this host only.`}>
        <Textarea
          value={headers ?? ''}
          spellCheck={false}
          placeholder={kept ? 'Saved and hidden. Type to replace them.' : 'Authorization: Bearer …'}
          onChange={(event) => setHeaders(event.target.value)}
        />
      </Field>
      <Switch
        label="Include prompts and answers"
        hint="With tool results and error messages. Whoever can read the collector can read them."
        checked={content}
        onChange={setContent}
      />
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      <p role="status" className={styles.result}>
        {busy ? 'Waiting for an answer…' : tested === form && 'The collector took the test span.'}
      </p>
    </Dialog>
  )
}
