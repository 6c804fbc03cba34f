import { FileCode, FileSearch, KeyRound, type LucideIcon, Terminal } from 'lucide-react'
import { useState } from 'react'
import type { ConsentItem } from '../../agents/domain/team-file.ts'
import { agree, showDialog } from '../team/team-session.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './consent-dialog.module.css'

/** The gravest first. */
const KINDS: Record<ConsentItem['kind'], { icon: LucideIcon; title: string; risk: string }> = {
  command: { icon: Terminal, title: 'Start programs and call tools', risk: 'They can change things in your name.' },
  module: {
    icon: FileCode,
    title: 'Run code',
    risk: 'A module has your rights on this computer. A page stays in a sandbox.',
  },
  key: {
    icon: KeyRound,
    title: 'Share keys, data and models',
    risk: 'Check who gets each. A lent model spends your money.',
  },
  read: { icon: FileSearch, title: 'Reach files and web pages', risk: 'What an agent reads may be sent to its model.' },
}

const close = () => showDialog(null)

export function ConsentDialog() {
  // The list as it was when the dialog opened: the user must not agree to an item that slipped in under the pointer.
  const [file] = useState(() => useTeam.getState().file)
  if (!file) return null
  const count = file.consent.length
  const footer = (
    <>
      <code className={styles.path}>{file.path}</code>
      <Button onClick={close}>Not now</Button>
      <Button variant="primary" onClick={() => agree(file).then(close, showError)}>
        {count > 2 ? `Agree to all ${count}` : count > 1 ? 'Agree to both' : 'Agree'}
      </Button>
    </>
  )
  const rank = ({ kind }: ConsentItem) => Object.keys(KINDS).indexOf(kind)
  const groups = Map.groupBy(
    file.consent.toSorted((a, b) => rank(a) - rank(b)),
    ({ kind }) => kind,
  )
  return (
    <Dialog
      title={`Allow “${file.doc?.name}” to do this?`}
      description="None of it has happened yet. Agree only if you trust where this file came from. You are asked again if the list grows."
      widthPx={640}
      onClose={close}
      footer={footer}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must be scrollable from the keyboard */}
      <div className={styles.groups} tabIndex={0}>
        {[...groups].map(([kind, items]) => {
          const { icon: Icon, title, risk } = KINDS[kind]
          return (
            <section key={kind} aria-label={title}>
              <div className={styles.head}>
                <Icon size={15} aria-hidden />
                <h3>{title}</h3>
                {risk}
              </div>
              <ul>
                {items.map(({ text }) => (
                  <li key={text}>{text}</li>
                ))}
              </ul>
            </section>
          )
        })}
      </div>
    </Dialog>
  )
}
