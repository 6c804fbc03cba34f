import { Paperclip } from 'lucide-react'
import { type ClipboardEvent, useEffect, useRef, useState } from 'react'
import { Notice } from '../run/notice.tsx'
import { showRightTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { isDialogOpen } from '../ui/dialog.tsx'
import { attach, detach, FILE_LIMIT, useAttachments } from './attachment-store.ts'
import { Chip, FileChip } from './file-chips.tsx'
import styles from './files.module.css'

export function AttachButton() {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attach(target.files ?? [])
          // Otherwise the same file could not be chosen again.
          target.value = ''
        }}
      />
      <Button
        variant="ghost"
        size="small"
        icon={Paperclip}
        title={`Attach files of up to ${FILE_LIMIT} each. You can also drop or paste them`}
        onClick={() => input.current?.click()}
      >
        Attach
      </Button>
    </>
  )
}

export function AttachedFiles({ className }: { className?: string }) {
  const attachments = useAttachments((state) => state.attachments)
  if (attachments.length === 0) return null
  return (
    <ul className={`${styles.chips} ${className}`} aria-label="Attached files">
      {attachments.map(({ id, name, file }) => (
        <li key={id}>
          {file ? (
            <FileChip file={file} onRemove={() => detach({ id })} />
          ) : (
            <Chip icon={Paperclip} name={name} detail="reading…" onRemove={() => detach({ id })} />
          )}
        </li>
      ))}
    </ul>
  )
}

export function AttachProblems() {
  const problems = useAttachments((state) => state.problems)
  return problems.length > 0 && <Notice tone="danger">{problems.join('\n')}</Notice>
}

export function attachPasted(event: ClipboardEvent): void {
  const { files, types } = event.clipboardData
  // Office programs put a picture of the copied words beside them, and the words are what is meant.
  if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return
  event.preventDefault()
  attach(files)
}

/** Attaches files that are dropped anywhere on the window. True while some are held over it. */
export function useFileDrop(): boolean {
  const [dragging, setDragging] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      const welcome = !isDialogOpen()
      event.dataTransfer.dropEffect = welcome ? 'copy' : 'none'
      setDragging(welcome && event.type === 'dragover')
      if (event.type !== 'drop' || !welcome) return
      attach(event.dataTransfer.files)
      showRightTab('run')
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: listening.signal })
    return () => listening.abort()
  }, [])
  return dragging
}
