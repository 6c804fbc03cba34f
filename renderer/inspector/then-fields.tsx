import { agentName, type TeamDoc, type ThenEdge } from '../../agents/domain/team.ts'
import { Notice } from '../run/notice.tsx'
import type { EdgeRef } from '../shell/selection.ts'
import { agentOf } from '../team/agent-edits.ts'
import { DocField } from '../team/doc-field.tsx'
import { changeEdge, formatScalar, parseScalar } from '../team/edge-edits.ts'
import { editTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { FieldRow } from '../ui/field.tsx'
import styles from './inspector.module.css'
import { dataFields } from './output-schema.ts'

/** A `then` edge's fan-out and condition. A module's or a remote agent's data has no schema, so any name can be typed. */
export function ThenFields({ doc, edge, each, when }: { doc: TeamDoc; edge: EdgeRef } & Omit<ThenEdge, 'to'>) {
  const source = agentOf(doc, edge.from)
  const from = agentName(edge.from, source)
  const fields = dataFields(source)
  const paths = (isList: boolean) => fields.filter((field) => field.isList === isList).map(({ path }) => path)
  const valuesOf = (name?: string) => fields.find(({ path }) => path === name)?.values
  const values = valuesOf(when?.field)?.map(formatScalar)

  const setEach = (team: TeamDoc, text: string) => changeEdge(team, edge, { each: text.trim() || undefined })
  const setEquals = (team: TeamDoc, text: string) =>
    changeEdge(team, edge, { when: when && { ...when, equals: parseScalar(text.trim()) } })
  function setField(team: TeamDoc, text: string) {
    const field = text.trim()
    const before = when ? when.equals : true
    const known = valuesOf(field) ?? []
    const [equals = before] = known.includes(before) ? [] : known
    return changeEdge(team, edge, { when: field ? { field, equals } : undefined })
  }

  const warnings = source?.output
    ? [
        each && !paths(true).includes(each) && `The output of ${from} has no list “${each}”.`,
        when && !paths(false).includes(when.field) && `The output of ${from} has no field “${when.field}” to compare.`,
        when && values?.includes(formatScalar(when.equals)) === false && `“${when.field}” never has this value.`,
      ].filter(Boolean)
    : []
  const isText = !source?.output && !source?.url && !source?.skills?.length && source?.model !== 'none'
  return (
    <>
      <DocField
        label="For each"
        hint={`A list in the output’s data. ${agentName(edge.to, agentOf(doc, edge.to))} gets one task per item.`}
        value={each}
        change={setEach}
      />
      <Offers label="Lists" offers={paths(true)} chosen={each} change={setEach} />
      <FieldRow>
        <DocField label="Only when field" hint="A field of the output’s data." value={when?.field} change={setField} />
        <DocField
          label="Equals"
          hint="Text, a number, true or false."
          disabled={!when}
          value={when && formatScalar(when.equals)}
          change={setEquals}
        />
      </FieldRow>
      <Offers label="Fields" offers={paths(false)} chosen={when?.field} change={setField} />
      <Offers
        label="Values"
        offers={values ?? []}
        chosen={when && formatScalar(when.equals)}
        change={setEquals}
        stays
      />
      {warnings.length > 0 && <Notice tone="warn">{warnings.join(' ')}</Notice>}
      {isText && (
        <p className={styles.note}>{from} answers in free text. Give it output fields, and they are offered here.</p>
      )}
    </>
  )
}

interface OffersProps {
  label: string
  offers: string[]
  chosen?: string
  /** A second press does not clear the choice. */
  stays?: boolean
  change: (doc: TeamDoc, text: string) => TeamDoc
}

function Offers({ label, offers, chosen, stays, change }: OffersProps) {
  if (offers.length === 0) return null
  return (
    <fieldset className={styles.offers} aria-label={label}>
      <span className={styles.note}>{label}</span>
      {offers.map((offer) => (
        <Button
          key={offer}
          size="small"
          aria-pressed={offer === chosen}
          onClick={() => editTeam((team) => change(team, offer === chosen && !stays ? '' : offer))}
        >
          {offer}
        </Button>
      ))}
    </fieldset>
  )
}
