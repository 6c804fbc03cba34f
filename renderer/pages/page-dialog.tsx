import { useState } from 'react'
import { create } from 'zustand'
import { useAction } from '../run/use-action.ts'
import { showRightTab } from '../shell/selection.ts'
import type { Point } from '../team/agent-edits.ts'
import { addAgents } from '../team/commands.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { DesktopOnly } from './desktop-only.tsx'
import { readPage } from './page-agent.ts'

export const ADDRESS_HINT = 'A URL, or the path of an HTML file, which may be relative to the team file.'

const useAdding = create<{ adding?: { place?: Point } }>(() => ({}))
const close = () => useAdding.setState({ adding: undefined })

export function showPageDialog(place?: Point): void {
  useAdding.setState({ adding: { place } })
}

export function PageDialog() {
  const { adding } = useAdding()
  return adding && <AddPage place={adding.place} />
}

function AddPage({ place }: { place?: Point }) {
  const [typed, setTyped] = useState('')
  const { act, failure, clear } = useAction()

  async function add() {
    addAgents({ agents: { page: { page: readPage(typed) } } }, place)
    showRightTab('agent')
    close()
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!typed.trim()}>
        Add to the team
      </Button>
    </>
  )
  return (
    <Dialog
      title="Add a web page agent"
      description="Connected agents can use the page’s WebMCP tools, and its own agent if it has one. It opens in a sandbox, when you show it or a run needs it."
      widthPx={540}
      footer={footer}
      onClose={close}
      onSubmit={() => act(add)}
    >
      <Field label="Address" hint={ADDRESS_HINT} error={failure?.message}>
        <Input
          placeholder="https://example.com/board"
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value)
            clear()
          }}
        />
      </Field>
      <DesktopOnly />
    </Dialog>
  )
}
