import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import { formatQuote } from '../../agents/domain/prices.ts'
import { api } from '../api.ts'
import { Field, FieldRow, Input } from '../ui/field.tsx'
import { Choice } from './choice.tsx'
import { type ModelDraft, RATE_KINDS, RATE_NAMES, readDraft } from './model-draft.ts'
import styles from './settings.module.css'
import { type ModelForm, useModelFact } from './use-model-form.ts'

const PRICINGS = [
  { value: 'free', label: 'Free' },
  { value: 'catalogue', label: 'From the catalogue' },
  { value: 'typed', label: 'My own rates' },
] as const

export const NO_PRICE = 'The catalogue has no price for this model. Give your own rates, or choose Free.'

const quoteOf = (model: ModelSpec) => api.models.quote({ model })

export function PriceFields({ form: { draft, change, errors } }: { form: ModelForm }) {
  return (
    <div className={styles.group}>
      <Choice
        label="Price"
        value={draft.pricing}
        options={PRICINGS}
        onChange={(pricing) => change({ pricing, priceChosen: true })}
      />
      {draft.pricing === 'catalogue' && <CataloguePrice draft={draft} />}
      {draft.pricing === 'typed' && (
        <RateFields draft={draft} change={change} errors={errors} anthropic={draft.provider === 'anthropic'} />
      )}
      {draft.pricing !== 'catalogue' && <OwnPrice draft={draft} />}
    </div>
  )
}

type RateFieldsProps = Pick<ModelForm, 'draft' | 'change' | 'errors'> & { anthropic: boolean }

export function RateFields({ draft, change, errors, anthropic }: RateFieldsProps) {
  const omitted = {
    input: '',
    cachedInput: 'as input',
    cacheWrite: anthropic ? '1.25 × input' : 'as input',
    output: '',
  }
  return (
    <>
      <FieldRow>
        {RATE_KINDS.map((kind) => (
          <Field key={kind} label={RATE_NAMES[kind]} error={errors[kind]}>
            <Input
              inputMode="decimal"
              placeholder={omitted[kind]}
              value={draft[kind]}
              onChange={(event) => change({ [kind]: event.target.value })}
            />
          </Field>
        ))}
      </FieldRow>
      <p className={styles.hint}>Dollars per million tokens.</p>
    </>
  )
}

function OwnPrice({ draft }: { draft: ModelDraft }) {
  const quote = useModelFact(readDraft(draft).model, quoteOf)
  if (quote?.tooLow || quote?.rates === null) {
    return (
      <p className={styles.hint} data-warn>
        This server is known to charge more. So low a price counts for your default model, but in a team file only once
        you confirm it with Override a price.
      </p>
    )
  }
  return draft.pricing === 'free' && <p className={styles.hint}>Tokens are counted, and no budget is drawn on.</p>
}

function CataloguePrice({ draft }: { draft: ModelDraft }) {
  const quote = useModelFact(readDraft(draft).model, quoteOf)
  if (!quote) return <p className={styles.hint}>The price appears once there is an address and a model.</p>
  const { rates, matched } = quote
  if (!rates) {
    return (
      <p className={styles.hint} data-warn>
        {NO_PRICE}
      </p>
    )
  }
  return (
    <p className={styles.hint}>
      {matched ? `Priced as ${matched}` : 'Your override'}: {formatQuote(quote)}.
    </p>
  )
}
