import { SITE } from '../../agents/domain/page.ts'
import { AgentSwitch } from '../inspector/agent-switch.tsx'
import { MaxOutputField, ModelField } from '../inspector/model-field.tsx'
import { type AgentProps, Section } from '../inspector/section.tsx'

export function LendSection(props: AgentProps) {
  const { lendModel, wallet } = props.agent
  return (
    <Section title="Thinking">
      <AgentSwitch
        {...props}
        field="lendModel"
        label="Lend it a model"
        hint={`While it has a task, the page may send any text to the model. It never sees a key. Your provider bills you; the ledger charges “${wallet?.owner ?? SITE}”, up to the wallet’s budget below.`}
      />
      {lendModel && (
        <>
          <ModelField {...props} />
          <MaxOutputField {...props} />
        </>
      )}
    </Section>
  )
}
