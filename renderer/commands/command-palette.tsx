import { Autocomplete } from '@base-ui/react/autocomplete'
import { useState } from 'react'
import { flushSync } from 'react-dom'
import { Dialog } from '../ui/dialog.tsx'
import fields from '../ui/field.module.css'
import popup from '../ui/popup.module.css'
import { type Choice, offerFor } from './choices.ts'
import { keysHint, runCommand } from './command.ts'
import styles from './commands.module.css'
import { type Picking, pick, usePicking } from './picker-store.ts'
import { search } from './search.ts'

const close = () => pick(null)

function choose(choice: Choice): void {
  flushSync(close)
  // By then the dialog has handed the focus back, which would otherwise undo where the command puts it.
  setTimeout(() => runCommand(choice))
}

export function CommandPalette() {
  const picking = usePicking((state) => state.picking)
  return picking && <Picker picking={picking} />
}

function Picker({ picking }: { picking: Picking }) {
  const [{ title, placeholder, choices, obstacle }] = useState(() => offerFor(picking))
  const [typed, setTyped] = useState('')
  const found = search(choices, typed)
  return (
    <Dialog title={title} placement="top" widthPx={560} onClose={close}>
      <Autocomplete.Root
        inline
        open
        mode="none"
        items={found}
        value={typed}
        onValueChange={setTyped}
        onOpenChange={(_open, { reason }) => reason === 'escape-key' && close()}
        itemToStringValue={({ label }: Choice) => label}
        autoHighlight="always"
        keepHighlight
      >
        <Autocomplete.Input className={fields.input} aria-label="Search" placeholder={placeholder} />
        <Autocomplete.List className={styles.choices} aria-label="Choices" hidden={found.length === 0}>
          {(choice: Choice) => (
            <Autocomplete.Item key={choice.id} value={choice} className={popup.item} onClick={() => choose(choice)}>
              <span className={popup.mark}>{choice.icon && <choice.icon size={14} aria-hidden />}</span>
              <span className={popup.text}>{choice.label}</span>
              {choice.keys && <kbd className={styles.keys}>{keysHint(choice)}</kbd>}
              <span className={styles.kind}>{choice.kind}</span>
            </Autocomplete.Item>
          )}
        </Autocomplete.List>
        <Autocomplete.Empty className={styles.none}>
          {choices.length === 0 ? obstacle : 'Nothing matches. Try fewer words.'}
        </Autocomplete.Empty>
      </Autocomplete.Root>
    </Dialog>
  )
}
