import { ChevronDown, ChevronRight, Download } from 'lucide-react'
import { useState } from 'react'
import type { Json } from '../../agents/domain/a2a.ts'
import type { ArtifactView } from '../../agents/domain/run-view.ts'
import { CopyButton } from '../run/copy-button.tsx'
import { Prose } from '../run/prose.tsx'
import { clip } from '../run/wording.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { FileChips } from './file-chips.tsx'
import styles from './files.module.css'
import { JsonView } from './json-view.tsx'
import { ResearchView, researchIn } from './research-view.tsx'
import { saveFile } from './save-file.ts'

interface OutputProps {
  artifacts: ArtifactView[]
  /** Stands in for the text while the artifacts have neither that nor data. */
  draft?: string
}

export function hasOutput({ artifacts }: OutputProps): boolean {
  return artifacts.some(({ text, data, files }) => text || data !== undefined || files?.length)
}

function contentsOf({ artifacts, draft = '' }: OutputProps) {
  const data = artifacts.flatMap(({ data }) => (data === undefined ? [] : [data]))
  const said = artifacts.flatMap(({ text }) => text || [])
  const texts = said.length > 0 || data.length > 0 || !draft ? said : [draft]
  return { texts, data, files: artifacts.flatMap(({ files = [] }) => files) }
}

/** A draft has its data as one line of JSON, and a line of 300 kB takes seconds to lay out. Copying gives all of it. */
function withShortLines(draft: string): string {
  return draft
    .split('\n')
    .map((line) => clip(line))
    .join('\n')
}

/** Several data parts, as a fan-out gathers them, read as one list. */
const asOne = (data: Json[]): Json => (data.length === 1 ? (data[0] ?? null) : data)

/** A task's artifacts: their text, then their data, then their files. */
export function Output({ artifacts, draft = '', streaming }: OutputProps & { streaming?: boolean }) {
  const { texts, data, files } = contentsOf({ artifacts, draft: withShortLines(draft) })
  // A rule keeps the letters of a fan-out from reading as one.
  const text = texts.join('\n\n---\n\n')
  const studies = data.map(researchIn)
  const plainData = data.filter((_, index) => !studies[index])
  return (
    <div className={styles.output}>
      {text && <Prose text={text} streaming={streaming} />}
      {studies.map((study, index) => study && <ResearchView key={index} of={study} withFindings={!text} />)}
      {text
        ? data.length > 0 && <FoldedData data={asOne(data)} />
        : plainData.length > 0 && <JsonView data={asOne(plainData)} />}
      <FileChips files={files} />
    </div>
  )
}

/** Copies and saves the text, or the data where there is no text. */
export function OutputActions({ what, ...output }: OutputProps & { what: string }) {
  const { texts, data } = contentsOf(output)
  if (texts.length > 0) return <Actions what={what} name="answer.md" text={texts.join('\n\n')} />
  return data.length > 0 && <Actions what={what} name="answer.json" text={JSON.stringify(asOne(data), null, 2)} />
}

function Actions({ what, name, text }: { what: string; name: string; text: string }) {
  return (
    <span className={styles.actions}>
      <CopyButton label={`Copy ${what}`} text={text} />
      <IconButton size="small" icon={Download} label={`Save ${what}`} onClick={() => saveFile(name, text)} />
    </span>
  )
}

function FoldedData({ data }: { data: Json }) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <div className={styles.fold}>
        <Button
          variant="ghost"
          size="small"
          icon={open ? ChevronDown : ChevronRight}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          Data
        </Button>
        {open && <Actions what="the data" name="answer.json" text={JSON.stringify(data, null, 2)} />}
      </div>
      {open && <JsonView data={data} />}
    </>
  )
}
