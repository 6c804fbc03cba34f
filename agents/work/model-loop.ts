import type { Artifact, Json, Part } from '../domain/a2a.ts'
import { isStored } from '../domain/files.ts'
import { agentName, researches } from '../domain/team.ts'
import type { ChatMessage, Turn } from '../models/model.ts'
import { Grounding } from './grounding.ts'
import { systemPrompt } from './prompt.ts'
import type { Reader } from './reader.ts'
import { ResultForm } from './result-form.ts'
import { type Thinker, think } from './think.ts'
import type { Tool } from './tool.ts'
import { parseArguments, Toolbox } from './toolbox.ts'

/** Lets the model call tools until it answers. Turns and calls are steps, so a task that wakes pays for none again. */
export async function runModelLoop(
  thinker: Thinker,
  reader: Reader,
  toolsFor: (key: string) => Promise<Tool[]>,
  messages: ChatMessage[],
): Promise<Artifact[]> {
  const { activation, output } = thinker
  const { agent, task, run } = activation
  const form = agent.output && (await ResultForm.of(agent.output))
  let toolbox: Toolbox
  const grounding = new Grounding(researches(run.loaded.team, agent))
  const delivered = new Map<string, Part>()
  const presentAt = messages.length - 1
  const system = systemPrompt(activation, reader.files.size > 0)
  grounding.take(task.message.parts, task.via === 'prompt')

  const act = async ({ calls }: Turn, key: string): Promise<void> => {
    const results = await Promise.all(
      calls.map(async (call, index) => ({ call, ...(await toolbox.run(call, `${key}/call-${index + 1}`)) })),
    )
    const shown = []
    for (const { call, parts, sources } of results) {
      const fromAgent = toolbox.delegates(call.name)
      grounding.take(parts, !fromAgent, sources)
      // A model can hand back only words, so the files that its delegates made go with its answer.
      for (const part of parts) if (fromAgent && isStored(part.url)) delivered.set(part.url, part)
      const { text, files } = await reader.read(parts)
      messages.push({ role: 'tool', call, text })
      shown.push(...files)
    }
    if (shown.length > 0) messages.push({ role: 'user', text: 'These are the files from those results.', files: shown })
  }

  const finish = (answer: { text: string } | { data: Json }, streamed: string): Artifact[] => {
    if (!activation.children.sentAny && toolbox.specs.some(({ name }) => toolbox.delegates(name))) {
      activation.note('alone', `${agentName(task.agent, agent)} answered without delegating to any of its connections.`)
    }
    const { parts, metadata } = grounding.vet(answer)
    return output.finishAs({ parts: [...parts, ...delivered.values()], metadata }, streamed)
  }

  for (let number = 1; ; number++) {
    toolbox = new Toolbox([...(await toolsFor(`turn-${number}`)), ...(form ? [form.tool] : [])])
    const request = {
      system,
      messages,
      presentAt,
      tools: toolbox.specs,
      mustCall: form?.corrected,
      maxOutputTokens: agent.maxOutputTokens,
    }
    const turn = await think(thinker, `turn-${number}`, request)
    if (turn.calls.length === 0 && !form) return finish({ text: turn.text }, turn.text)
    // Many servers refuse a conversation that has broken JSON in it, even the model's own.
    const calls = turn.calls.map((call) => (call.args && parseArguments(call.args) ? call : { ...call, args: '{}' }))
    messages.push({ role: 'assistant', text: turn.text, calls, carried: turn.carried })
    const complaint = calls.length === 0 && form?.fillFromText(turn.text)
    if (complaint) messages.push({ role: 'user', text: complaint })
    await act(turn, `turn-${number}`)
    if (form?.result) return finish(form.result, turn.text)
  }
}
