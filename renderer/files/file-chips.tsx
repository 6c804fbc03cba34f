import { FileText, Image, Link, type LucideIcon, X } from 'lucide-react'
import { useState } from 'react'
import { type FileRef, isStored } from '../../agents/domain/files.ts'
import { formatCount } from '../run/wording.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { formatSize, previewKind } from './file-kinds.ts'
import { FilePreview } from './file-preview.tsx'
import styles from './files.module.css'

const FIRST_FILES = 12

interface ChipProps {
  icon: LucideIcon
  name: string
  detail?: string
  onOpen?: () => void
  onRemove?: () => void
  removeLabel?: string
}

export function Chip({ icon: Icon, name, detail, onOpen, onRemove, removeLabel = `Remove ${name}` }: ChipProps) {
  const Face = onOpen ? 'button' : 'span'
  return (
    <span className={styles.chip}>
      <Face className={styles.face} title={name} {...(onOpen && { type: 'button', onClick: onOpen })}>
        <Icon size={13} aria-hidden />
        <span className={styles.name}>{name}</span> {detail && <span className={styles.detail}>{detail}</span>}
      </Face>
      {onRemove && <IconButton size="small" icon={X} label={removeLabel} onClick={onRemove} />}
    </span>
  )
}

export function FileChip({ file, onRemove }: { file: FileRef; onRemove?: () => void }) {
  const [open, setOpen] = useState(false)
  const stored = isStored(file.url)
  const icon = stored ? (previewKind(file) === 'image' ? Image : FileText) : Link
  const detail = stored ? formatSize(file) : 'elsewhere'
  return (
    <>
      <Chip icon={icon} name={file.name} detail={detail} onOpen={() => setOpen(true)} onRemove={onRemove} />
      {open && <FilePreview file={file} onClose={() => setOpen(false)} />}
    </>
  )
}

export function FileChips({ files = [] }: { files?: FileRef[] }) {
  const [all, setAll] = useState(false)
  if (files.length === 0) return null
  const shown = all ? files : files.slice(0, FIRST_FILES)
  return (
    <ul className={styles.chips} aria-label="Files">
      {shown.map((file, index) => (
        <li key={index}>
          <FileChip file={file} />
        </li>
      ))}
      {shown.length < files.length && (
        <li>
          <Button variant="ghost" size="small" onClick={() => setAll(true)}>
            Show {formatCount(files.length - shown.length)} more
          </Button>
        </li>
      )}
    </ul>
  )
}
