import { ChevronDown } from 'lucide-react'
import { useCallback } from 'react'
import { api } from '../api.ts'
import { useLive } from '../run/use-live.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { savedTool } from './tool-commands.ts'
import { visible } from './tool-looks.ts'

interface Picker {
  /** Gets `tool.operation`. */
  onPick: (name: string) => void
}

/** All that the team's tools can do. Servers are asked only once it is opened. */
export function OperationMenu({ onPick }: Picker) {
  const ids = Object.keys(useTeam(({ doc }) => doc?.tools) ?? {})
  return (
    <Menu
      trigger={
        <Button icon={ChevronDown} disabled={ids.length === 0}>
          Choose
        </Button>
      }
    >
      {ids.map((id) => (
        <Operations key={id} id={id} onPick={onPick} />
      ))}
    </Menu>
  )
}

function Operations({ id, onPick }: Picker & { id: string }) {
  const load = useCallback(async () => api.tools.operations(await savedTool(id)), [id])
  const { data, error } = useLive(id, load, true)
  if (!data) {
    return (
      <MenuItem disabled hint={error ? 'no answer' : 'asking…'} title={error} onClick={() => undefined}>
        {id}
      </MenuItem>
    )
  }
  return data.map(({ name, description, permission }) => (
    <MenuItem
      key={name}
      title={visible(description)}
      hint={permission === 'allow' ? undefined : permission}
      disabled={permission === 'off'}
      onClick={() => onPick(`${id}.${name}`)}
    >
      {visible(`${id}.${name}`)}
    </MenuItem>
  ))
}
