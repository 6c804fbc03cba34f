import { Columns3 } from 'lucide-react'
import { useId } from 'react'
import { CHANNELS } from '../../agents/domain/channel.ts'
import type { TeamDoc } from '../../agents/domain/team.ts'
import { openComparison } from '../compare/compare-store.ts'
import { useAgentName } from '../run/agent-names.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { CHANNEL_NAMES, channelMeaning, channelOn, setChannel } from '../team/channels.ts'
import { Button } from '../ui/button.tsx'
import styles from './channel-field.module.css'
import { Section } from './section.tsx'

export function ChannelField({ doc, edge }: { doc: TeamDoc; edge: EdgeRef }) {
  const group = useId()
  const from = useAgentName(edge.from)
  const to = useAgentName(edge.to)
  const compare = (
    <Button size="small" icon={Columns3} onClick={() => openComparison({ from: edge.from, to: edge.to })}>
      Compare channels
    </Button>
  )
  return (
    <Section title="Channel" action={compare}>
      <div role="radiogroup" aria-label="Channel" className={styles.channels}>
        {CHANNELS.toReversed().map((channel) => (
          <label key={channel}>
            <input
              type="radio"
              name={group}
              checked={channelOn(doc, edge) === channel}
              onChange={() => setChannel([edge], channel)}
            />
            <strong>{CHANNEL_NAMES[channel]}</strong>
            <span>{channelMeaning(channel, from, to)}</span>
          </label>
        ))}
      </div>
    </Section>
  )
}
