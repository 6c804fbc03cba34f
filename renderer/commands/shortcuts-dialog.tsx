import { Dialog } from '../ui/dialog.tsx'
import type { Command } from './command.ts'
import { COMMANDS } from './command-list.ts'
import styles from './commands.module.css'
import { formatKeys } from './keys.ts'
import { STEPS } from './step-commands.ts'

const WITH_KEYS = [...STEPS, ...COMMANDS].filter(({ keys }) => keys)
const SECTIONS = Object.groupBy(
  WITH_KEYS.toSorted((a, b) => Number(isOnCanvas(a)) - Number(isOnCanvas(b))),
  (command) => (isOnCanvas(command) ? 'On the canvas' : 'Anywhere'),
)

function isOnCanvas({ scope }: Command): boolean {
  return scope === 'canvas'
}

/** The four arrows are one entry. */
function spellings({ keys = [] }: Command): string[] {
  return [...new Set(keys.map((each) => formatKeys(each).replace(/[←→↑↓]/, '←↑↓→')))]
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" widthPx={760} onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must be scrollable from the keyboard */}
      <div className={styles.overview} tabIndex={0}>
        {Object.entries(SECTIONS).map(([title, commands]) => (
          <section key={title} aria-label={title}>
            <h3>{title}</h3>
            <dl>
              {commands.map((command) => (
                <div key={command.id}>
                  <dt>{command.label.replace('…', '')}</dt>
                  <dd>
                    {spellings(command).map((keys) => (
                      <kbd key={keys} className={styles.keys}>
                        {keys}
                      </kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  )
}
