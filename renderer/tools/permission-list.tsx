import { useId, useState } from 'react'
import {
  type OperationView,
  OTHERS,
  PERMISSIONS,
  type Permission,
  permissionOf,
  type ToolConfig,
} from '../../agents/domain/tool-spec.ts'
import { Button } from '../ui/button.tsx'
import { Input } from '../ui/field.tsx'
import { visible } from './tool-looks.ts'
import styles from './tools.module.css'

export type Operation = Omit<OperationView, 'permission'>

const LABELS: Record<Permission, string> = { allow: 'Allowed', ask: 'Ask', off: 'Off' }
const MANY = 6

interface PermissionListProps {
  spec: ToolConfig
  operations: Operation[]
  onChange: (chosen: Record<string, Permission>) => void
}

export function PermissionList({ spec, operations, onChange }: PermissionListProps) {
  const group = useId()
  const [filter, setFilter] = useState('')
  const wanted = filter.trim().toLowerCase()
  const shown = operations.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted))

  function setShown(permission: Permission) {
    // Holding back all of a server's tools also covers those that it adds later. Allowing all does not.
    const others = wanted || permission === 'allow' ? [] : [OTHERS]
    onChange(Object.fromEntries([...others, ...shown.map(({ name }) => name)].map((name) => [name, permission])))
  }

  return (
    <>
      {operations.length > MANY && (
        <div className={styles.inline}>
          <Input
            type="search"
            aria-label="Filter tools"
            placeholder={`Filter ${operations.length} tools`}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
          <span className={styles.note}>Set {wanted ? 'these' : 'all'} to</span>
          {PERMISSIONS.map((permission) => (
            <Button key={permission} size="small" onClick={() => setShown(permission)}>
              {LABELS[permission]}
            </Button>
          ))}
        </div>
      )}
      <ul className={styles.operations}>
        {shown.map(({ name, description, changes }) => (
          <li key={name}>
            <div className={styles.about}>
              <code>{visible(name)}</code>
              {changes && <span className={styles.changes}>May change things</span>}
              <p title={visible(description)}>{visible(description)}</p>
            </div>
            <div role="radiogroup" aria-label={visible(name)} className={styles.permission}>
              {PERMISSIONS.map((permission) => (
                <label key={permission}>
                  <input
                    type="radio"
                    name={group + name}
                    checked={permissionOf(spec, name, changes) === permission}
                    onChange={() => onChange({ [name]: permission })}
                  />
                  {LABELS[permission]}
                </label>
              ))}
            </div>
          </li>
        ))}
        {shown.length === 0 && <li className={styles.note}>{wanted ? 'No tool matches.' : 'It offers no tools.'}</li>}
      </ul>
    </>
  )
}
