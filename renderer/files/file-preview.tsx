import { Download } from 'lucide-react'
import { useCallback, useState } from 'react'
import type { Json } from '../../agents/domain/a2a.ts'
import { type FileRef, isStored } from '../../agents/domain/files.ts'
import { api } from '../api.ts'
import { CopyButton } from '../run/copy-button.tsx'
import { Notice } from '../run/notice.tsx'
import { Prose } from '../run/prose.tsx'
import { useLive } from '../run/use-live.ts'
import { clip } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { bareType, formatSize, previewKind } from './file-kinds.ts'
import styles from './files.module.css'
import { JsonView, Source } from './json-view.tsx'
import { saveFile } from './save-file.ts'

const PREVIEW_CHARS = 200_000

interface PreviewProps {
  file: FileRef
  onClose: () => void
}

export function FilePreview({ file, onClose }: PreviewProps) {
  if (isStored(file.url)) return <StoredPreview file={file} onClose={onClose} />
  return (
    <Dialog
      title={clip(file.name, 60)}
      description="This file is at an address elsewhere. Switchboard has not fetched it."
      footer={<CopyButton label="Copy the address" text={file.url} />}
      onClose={onClose}
    >
      <Source text={file.url} />
    </Dialog>
  )
}

async function read(url: string, asText: boolean) {
  const base64 = await api.files.read({ url })
  const binary = atob(base64)
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index))
  return { base64, bytes, text: asText ? new TextDecoder().decode(bytes) : undefined }
}

function StoredPreview({ file, onClose }: PreviewProps) {
  const { url, name } = file
  const kind = previewKind(file)
  const load = useCallback(() => read(url, kind !== undefined && kind !== 'image'), [url, kind])
  const { data, error } = useLive(url, load, true)
  const footer = (
    <>
      {data?.text !== undefined && <CopyButton label="Copy the text" text={data.text} />}
      <Button variant="primary" icon={Download} disabled={!data} onClick={() => data && saveFile(name, data.bytes)}>
        Save
      </Button>
    </>
  )
  const description = [bareType(file), formatSize(file)].filter(Boolean).join(' · ')
  return (
    <Dialog
      title={clip(name, 60)}
      description={description}
      widthPx={kind ? 760 : 460}
      footer={footer}
      onClose={onClose}
    >
      {error && <Notice tone="danger">{error}</Notice>}
      {!kind && <p>There is no preview for this kind of file. Save it to open it.</p>}
      {kind === 'image' && data && <Picture file={file} base64={data.base64} />}
      {data?.text !== undefined && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach all of it
        <div className={styles.page} tabIndex={0}>
          <Text kind={kind} text={data.text} />
        </div>
      )}
    </Dialog>
  )
}

function Picture({ file, base64 }: { file: FileRef; base64: string }) {
  const [broken, setBroken] = useState(false)
  if (broken) return <Notice tone="warn">This file is damaged, or is not the picture that its type says.</Notice>
  const src = `data:${bareType(file)};base64,${base64}`
  return <img className={styles.picture} src={src} alt={file.name} onError={() => setBroken(true)} />
}

function Text({ kind, text }: { kind: ReturnType<typeof previewKind>; text: string }) {
  if (text === '') return 'The file is empty.'
  const start = clip(text, PREVIEW_CHARS)
  if (kind === 'markdown') return <Prose text={start} />
  const data = kind === 'json' ? parsed(start) : undefined
  return data === undefined ? <Source text={start} /> : <JsonView data={data} />
}

function parsed(text: string): Json | undefined {
  try {
    // A number keeps its spelling, which may have more digits than a double.
    return JSON.parse(text, (_, value, context?: { source?: string }) =>
      typeof value === 'number' ? (context?.source ?? value) : value,
    )
  } catch {
    return undefined
  }
}
