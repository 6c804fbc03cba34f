import { PROVIDERS } from './model-spec.ts'
import { isWebAddress } from './page.ts'
import { checkName, error, suggest } from './problems.ts'
import { addressOf } from './remote.ts'
import { keylessAddress } from './schema-fields.ts'
import { handlerInputs, parsePattern } from './skill-match.ts'
import { type Agent, modelOf, type Skill, type Team } from './team.ts'
import type { Problem } from './team-file.ts'
import { checkTool, checkToolSkill } from './tool-check.ts'

type Path = Problem['at']

export const MAX_PROBLEMS = 100
const HANDLERS = ['reply', 'query', 'tool', 'module'] as const

/** What the schema cannot see: names that lead nowhere, cycles of `then`, and skills that could never work. */
export function checkTeam(team: Team): Problem[] {
  const agents = Object.entries(team.agents)
  const problems: Problem[] = []
  if (agents.length === 0) problems.push(error(['agents'], 'The team has no agents.', 'Add an agent.'))
  if (team.entry !== undefined) problems.push(...checkName('agent', team.entry, team.agents, ['entry']))
  for (const [id, { provider, baseUrl, file }] of Object.entries(team.models)) {
    if (file !== undefined && provider !== 'builtin') {
      problems.push(
        error(['models', id, 'file'], 'Only a built-in model has a file.', 'Write "provider: builtin", or remove it.'),
      )
    }
    if (provider !== 'openai-compatible' || baseUrl) continue
    const fix = 'Add its address, such as "baseUrl: http://127.0.0.1:11434/v1".'
    problems.push(error(['models', id], `The model "${id}" has no baseUrl.`, fix))
  }
  for (const [id, tool] of Object.entries(team.tools)) problems.push(...checkTool(id, tool))
  const givenItems = new Set(agents.flatMap(([, agent]) => agent.then.flatMap(({ to, each }) => (each ? to : []))))
  for (const [id, agent] of agents) {
    // Each "did you mean" reads every name, so a file that is all faults would take quadratic time.
    if (problems.filter(({ severity }) => severity === 'error').length >= MAX_PROBLEMS) break
    problems.push(
      ...checkModel(team, id, agent),
      ...checkOutput(id, agent),
      ...checkRemote(id, agent),
      ...checkPage(id, agent),
      ...checkEdges(team, id, agent, 'connections'),
      ...checkEdges(team, id, agent, 'then'),
      ...agent.tools.flatMap((tool, index) => checkName('tool', tool, team.tools, ['agents', id, 'tools', index])),
      ...checkSkills(team, id, agent, givenItems.has(id)),
    )
  }
  return [...problems, ...checkCycles(team)]
}

function checkModel(team: Team, id: string, agent: Agent): Problem[] {
  const at = ['agents', id, 'model']
  const model = modelOf(team, agent)
  if (model === 'default') return []
  if (model === 'none') {
    if (agent.skills.length || agent.connections.length || agent.url || agent.page) return []
    const fix = 'Give it a model, a skill or a connection.'
    return [error(at, `"${id}" has no model, skills or connections, so it can do nothing.`, fix)]
  }
  if (!model?.id) {
    const others = `You can also add it under "models", or write provider/id (${PROVIDERS.slice(1).join(', ')}).`
    const fix = `${suggest(agent.model ?? '', [...Object.keys(team.models), 'none'])} ${others}`
    return [error(at, `There is no model "${agent.model}".`, fix)]
  }
  if (model.provider !== 'openai-compatible' || Object.hasOwn(team.models, agent.model ?? '')) return []
  return [error(at, `"${agent.model}" has no address.`, 'Add it under "models" with a baseUrl, and name it here.')]
}

function checkOutput(id: string, { output, model, url, page }: Agent): Problem[] {
  if (!output) return []
  const at = ['agents', id, 'output']
  if (model === 'none' || url || page) {
    return [
      error(
        at,
        `"${id}" has an output schema, but no model of its own to fill it.`,
        'Give it one, or remove "output".',
      ),
    ]
  }
  if (output.type === 'object') return []
  const fix = 'Write "type: object", and put the fields under "properties".'
  return [error(at, `The output of "${id}" is not a JSON Schema of type object.`, fix)]
}

function checkRemote(id: string, agent: Agent): Problem[] {
  const at = (key: string) => ['agents', id, key]
  const { url, endpoint, dialect, binding = 'JSONRPC' } = agent
  if (!url) {
    return (['tokenEnv', 'endpoint', 'binding', 'dialect'] as const)
      .filter((key) => agent[key] !== undefined)
      .map((key) =>
        error(at(key), `"${id}" has "${key}" but no "url".`, `Add the remote agent's url, or remove "${key}".`),
      )
  }
  const problems = checkUnused(id, agent, 'remote')
  if (endpoint !== undefined && !addressOf(endpoint)) {
    const fix = 'Give an http:// or https:// address without a password, or host:port for gRPC.'
    problems.push(error(at('endpoint'), `The endpoint of "${id}" is not an address.`, fix))
  }
  if (dialect === 'early' && binding !== 'JSONRPC') {
    problems.push(
      error(at('binding'), `The early dialect has no ${binding} binding.`, 'Remove "binding" or "dialect".'),
    )
  }
  return problems
}

function checkPage(id: string, agent: Agent): Problem[] {
  const at = (key: string) => ['agents', id, key]
  const { page, url, lendModel, model } = agent
  if (!page) {
    return (['lendModel', 'permissions'] as const)
      .filter((key) => agent[key])
      .map((key) => error(at(key), `"${id}" has "${key}" but no "page".`, `Add the page, or remove "${key}".`))
  }
  if (url) return [error(at('page'), `"${id}" has both "page" and "url".`, 'Remove one of the two.')]
  const problems = checkUnused(id, agent, 'a page')
  // One letter before the colon is a Windows drive.
  if (isWebAddress(page) || /^[a-z][a-z\d+.-]+:/i.test(page)) {
    const [fault] = keylessAddress.safeParse(page).error?.issues ?? []
    if (fault)
      problems.push(error(at('page'), `The page of "${id}" cannot be opened.`, `Name a file, or ${fault.message}.`))
  }
  if (lendModel && model === 'none') {
    problems.push(error(at('lendModel'), `"${id}" has no model to lend.`, 'Name a model, or remove "lendModel".'))
  }
  return problems
}

function checkUnused(id: string, agent: Agent, what: string): Problem[] {
  return (['skills', 'connections', 'tools'] as const)
    .filter((key) => agent[key].length > 0)
    .map((key) => ({
      severity: 'warning',
      at: ['agents', id, key],
      message: `"${id}" is ${what}, so its "${key}" are not used.`,
      fix: 'Remove them, or move them to a local agent.',
    }))
}

function checkEdges(team: Team, id: string, agent: Agent, kind: 'connections' | 'then'): Problem[] {
  const seen = new Set<string>()
  return agent[kind].flatMap(({ to }, index) => {
    const at = ['agents', id, kind, index]
    if (to === id) return error(at, `"${id}" names itself in "${kind}".`, 'Remove this edge, or name another agent.')
    if (seen.has(to)) return error(at, `"${id}" names "${to}" twice in "${kind}".`, 'Remove one of the two.')
    seen.add(to)
    return checkName('agent', to, team.agents, at)
  })
}

function checkSkills(team: Team, agentId: string, agent: Agent, isGivenItems: boolean): Problem[] {
  const seen = new Set<string>()
  return agent.skills.flatMap((skill, index) => {
    const at = ['agents', agentId, 'skills', index]
    const problems = checkPatterns(skill, at, isGivenItems)
    if (seen.has(skill.id)) {
      problems.push(error([...at, 'id'], `"${agentId}" has two skills with the id "${skill.id}".`, 'Rename one.'))
    }
    seen.add(skill.id)
    const handlers = HANDLERS.filter((handler) => skill[handler] !== undefined)
    if (handlers.length !== 1) {
      const has = handlers.length ? `several handlers: ${handlers.join(', ')}` : 'no handler'
      problems.push(error(at, `The skill "${skill.id}" has ${has}.`, `Give it exactly one of: ${HANDLERS.join(', ')}.`))
    } else problems.push(...checkToolSkill(team, skill, [...at, 'tool']))
    return problems
  })
}

function checkPatterns(skill: Skill, at: Path, isGivenItems: boolean): Problem[] {
  const patterns = skill.patterns.map(parsePattern)
  const faults = patterns.flatMap((pattern, index) =>
    'fault' in pattern
      ? error([...at, 'patterns', index], `The pattern "${skill.patterns[index]}" ${pattern.fault}.`, pattern.fix)
      : [],
  )
  if (faults.length || isGivenItems || patterns.length === 0) return faults
  const supplied = patterns.map((pattern) => ('names' in pattern ? pattern.names : []))
  return handlerInputs(skill).flatMap((name): Problem | [] => {
    const index = supplied.findIndex((names) => !names.includes(name))
    if (index < 0) return []
    if (supplied.some((names) => names.includes(name))) {
      const message = `The pattern "${skill.patterns[index]}" does not supply "${name}", so the skill fails on it.`
      return { severity: 'warning', at: [...at, 'patterns', index], message, fix: `Add {${name}} to it.` }
    }
    const others = [...new Set(supplied.flat())]
    return error(
      skill.query ? [...at, 'query', 'sql'] : [...at, skill.tool ? 'tool' : 'reply'],
      `The skill "${skill.id}" uses "${name}", which no pattern supplies.`,
      others.length ? `${suggest(name, others)} Or add {${name}} to its patterns.` : `Add {${name}} to its patterns.`,
    )
  })
}

/** Depth first, on a stack of its own, so that a long pipeline cannot overflow the call stack. Names the first cycle. */
function checkCycles(team: Team): Problem[] {
  const states = new Map<string, 'open' | 'done'>()
  for (const start of Object.keys(team.agents)) {
    const trail = states.has(start) ? [] : [{ id: start, next: 0 }]
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const index = step.next++
      const to = team.agents[step.id]?.then[index]?.to
      states.set(step.id, to === undefined ? 'done' : 'open')
      if (to === undefined) trail.pop()
      else if (to === step.id || !Object.hasOwn(team.agents, to)) continue
      else if (!states.has(to)) trail.push({ id: to, next: 0 })
      else if (states.get(to) === 'open') {
        const ids = trail.map(({ id }) => id)
        const cycle = [...ids.slice(ids.indexOf(to)), to].join(' → ')
        const fix = 'Remove one of these edges. To send work back, use a connection from a manager.'
        return [error(['agents', step.id, 'then', index], `"then" goes round in a cycle: ${cycle}.`, fix)]
      }
    }
  }
  return []
}
