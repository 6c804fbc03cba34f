import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import { exactUsd } from '../../agents/domain/money.ts'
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
      {draft.pricing === 'free' && <p className={styles.hint}>Tokens are counted, and no budget is drawn on.</p>}
      {draft.pricing === 'catalogue' && <CataloguePrice draft={draft} />}
      {draft.pricing === 'typed' && (
        <>
          <FieldRow>
            {RATE_KINDS.map((kind) => (
              <Field key={kind} label={RATE_NAMES[kind]} error={errors[kind]}>
                <Input
                  inputMode="decimal"
                  placeholder={kind === 'input' || kind === 'output' ? '' : 'as input'}
                  value={draft[kind]}
                  onChange={(event) => change({ [kind]: event.target.value })}
                />
              </Field>
            ))}
          </FieldRow>
          <p className={styles.hint}>Dollars per million tokens.</p>
        </>
      )}
    </div>
  )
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
      {matched && `Priced as ${matched}: `}${exactUsd(rates.input)} input, ${exactUsd(rates.cachedInput)} cached, $
      {exactUsd(rates.output)} output, per million tokens.
    </p>
  )
}
