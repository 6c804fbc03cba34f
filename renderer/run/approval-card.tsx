import { Check, Pencil, Send, X } from 'lucide-react'
import { Fragment } from 'react'
import { argumentLines, editableText, editProblem, type ItemOf, takesJson, waitKey } from '../../agents/domain/inbox.ts'
import { FileChips } from '../files/file-chips.tsx'
import { Button } from '../ui/button.tsx'
import { Field, Input, Textarea } from '../ui/field.tsx'
import { LongWords } from './long-words.tsx'
import { Notice } from './notice.tsx'
import { Prose } from './prose.tsx'
import { useAction } from './use-action.ts'
import { WaitCard } from './wait-card.tsx'
import { sendAnswer, setReply, useReplies } from './wait-store.ts'
import styles from './waits.module.css'

/** Links, tables and fences have parts that Markdown does not show, and an approver must see every word. */
const CAN_HIDE_WORDS = /[[|]|```|~~~/

export function ApprovalCard({ item }: { item: ItemOf<'approval'> }) {
  const { wait } = item
  const reply = useReplies((replies) => replies[waitKey(item)])
  const { act, failure } = useAction()
  const begun = reply?.kind === 'approve' || reply?.kind === 'refuse' ? reply : undefined
  const problem = begun?.kind === 'approve' ? editProblem(wait, begun.edit ?? '') : undefined
  const send = () => problem || act(() => sendAnswer(item, begun ?? { kind: 'approve' }))
  const verb = wait.held ? 'Deliver' : 'Approve'
  return (
    <WaitCard item={item} failure={failure} onSubmit={send}>
      {wait.caution && <Notice tone="warn">{wait.caution}</Notice>}
      {begun?.kind === 'approve' ? (
        <Field label={wait.tool ? 'Edited arguments' : wait.held ? 'Edited message' : 'Edited output'} error={problem}>
          <Textarea
            autoFocus
            className={takesJson(wait) ? styles.json : undefined}
            value={begun.edit}
            onChange={(event) => setReply(item, { kind: 'approve', edit: event.target.value })}
          />
        </Field>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach all of it
        <div className={styles.output} tabIndex={0}>
          <Proposal wait={wait} />
        </div>
      )}
      <FileChips files={wait.files} />
      {begun?.kind === 'refuse' && (
        <Input
          autoFocus
          aria-label="Reason"
          placeholder="Why? (optional)"
          value={begun.reason ?? ''}
          onChange={(event) => setReply(item, { kind: 'refuse', reason: event.target.value || undefined })}
        />
      )}
      {begun ? (
        <div key="begun" className={styles.actions}>
          <Button
            type="submit"
            size="small"
            variant={begun.kind === 'approve' ? 'primary' : 'danger'}
            disabled={problem !== undefined}
          >
            {begun.kind === 'approve' ? `${verb} edit` : 'Refuse'}
          </Button>
          <Button size="small" variant="ghost" onClick={() => setReply(item, undefined)}>
            Cancel
          </Button>
        </div>
      ) : (
        <fieldset className={styles.actions} disabled={reply?.kind === 'sent'}>
          <Button type="submit" size="small" variant="primary" icon={wait.held ? Send : Check}>
            {verb}
          </Button>
          <Button
            size="small"
            icon={Pencil}
            disabled={wait.fixed}
            onClick={() => setReply(item, { kind: 'approve', edit: editableText(wait) })}
          >
            Edit
          </Button>
          <Button size="small" icon={X} onClick={() => setReply(item, { kind: 'refuse' })}>
            Refuse…
          </Button>
        </fieldset>
      )}
    </WaitCard>
  )
}

function Proposal({ wait }: Pick<ItemOf<'approval'>, 'wait'>) {
  if (wait.tool) return <Arguments lines={argumentLines(wait)} />
  if (!wait.json && !CAN_HIDE_WORDS.test(wait.output)) return <Prose text={wait.output} />
  return (
    <p className={wait.json ? styles.json : styles.question}>
      <LongWords text={editableText(wait)} />
    </p>
  )
}

function Arguments({ lines }: { lines: ReturnType<typeof argumentLines> }) {
  if (lines.length === 0) return 'With no arguments.'
  const isBlock = (text: string) => text.length > 80 || text.includes('\n')
  // Short ones come first, so that a file's path is not hidden below its text.
  const ordered = lines.toSorted(([, a], [, b]) => Number(isBlock(a)) - Number(isBlock(b)))
  return (
    <dl className={styles.arguments}>
      {ordered.map(([name, text]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd data-block={isBlock(text) || undefined}>
            <LongWords text={text || '""'} />
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}
