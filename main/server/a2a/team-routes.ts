import { Refusal } from '../../../agents/domain/refusal.ts'
import type { Caller } from '../../../agents/domain/serving.ts'
import { agentIn, agentName, type Connection, edgeOf } from '../../../agents/domain/team.ts'
import { isExposed, mayCall } from '../../../agents/serving/reception.ts'
import { withoutSecrets } from '../../../agents/store/wiretap.ts'
import { HttpFault } from './faults.ts'
import { Fields } from './fields.ts'
import { admitted, type Inbound, requireVerb } from './inbound.ts'
import { readJson } from './request-body.ts'
import type { Site } from './site.ts'

const MAX_NOTE_LENGTH = 4000

/** An agent's preferred connections. A change is an edit of the team file. */
export async function serveConnections(inbound: Inbound): Promise<void> {
  const { site, request, response, outlet, path, query } = inbound
  requireVerb(inbound, ...(path.target ? ['DELETE'] : ['GET', 'POST', 'DELETE']))
  await admitted(inbound, async (caller) => {
    const { loaded, agent } = site.find(path.agent)
    const { team } = loaded
    const show = ({ to, use }: Connection) => ({ agentId: agent, preferredAgentId: to, usageComments: use ?? '' })
    requireReach(caller, agent)
    if (request.method === 'GET') {
      const visible = agentIn(team, agent).connections.filter(({ to }) => caller.admin || isExposed(team, to))
      return outlet.reply({ data: visible.map(show) })
    }
    if (!caller.admin) throw new HttpFault(403, 'Changing connections needs a token that was made with --admin.')
    const given = new Fields((await readJson(request, response)) ?? Object.fromEntries(query), 'request')
    const to = path.target ?? given.required('preferredAgentId')
    // Otherwise a token could connect its own agent to any other, and so reach that one.
    requireReach(caller, to)
    if (request.method === 'DELETE') return outlet.reply({ data: show(disconnect(site, agent, to)) })
    const use = given.name('usageComments', MAX_NOTE_LENGTH)
    outlet.reply({ data: show(connect(site, agent, to, use)) })
  })
}

/** The remote agents of the team, and those in the owner's directory. */
export async function serveExternalAgents(inbound: Inbound): Promise<void> {
  const { site, outlet } = inbound
  requireVerb(inbound, 'GET')
  await admitted(inbound, (caller) => {
    const { team } = site.team()
    const inTeam = Object.entries(team.agents).flatMap(([id, agent]) => {
      const { url, description = '', expose } = agent
      const visible = caller.admin || (expose && mayCall(caller, id))
      return url && visible ? [{ id, name: agentName(id, agent), description, url }] : []
    })
    const saved = (caller.admin ? site.workbench.remotes.directory.list() : [])
      .filter(({ url }) => !inTeam.some((agent) => agent.url === url))
      .map(({ name, description, url }) => ({ name, description, url }))
    outlet.reply({ data: [...inTeam, ...saved].map((agent) => ({ ...agent, url: withoutSecrets(agent.url) })) })
  })
}

function requireReach(caller: Caller, agent: string): void {
  if (!mayCall(caller, agent)) throw new HttpFault(403, `This token may not call the agent "${agent}".`)
}

function connect(site: Site, from: string, to: string, use: string | undefined): Connection {
  const { team } = site.team()
  const { url, page } = agentIn(team, from)
  if (!Object.hasOwn(team.agents, to)) throw new HttpFault(404, `The team has no agent "${to}".`)
  if (to === from) throw new HttpFault(400, 'An agent cannot be connected to itself.')
  if (url || page) throw new HttpFault(400, `"${from}" runs elsewhere, so its connections are not this team's to set.`)
  const before = agentIn(team, from).connections.find((edge) => edge.to === to)
  const connection = { ...before, to, ...(use && { use }) }
  edit(site, from, (edges) =>
    before ? edges.map((edge) => (edgeOf(edge).to === to ? connection : edge)) : [...edges, connection],
  )
  return connection
}

function disconnect(site: Site, from: string, to: string): Connection {
  const connection = agentIn(site.team().team, from).connections.find((edge) => edge.to === to)
  if (!connection) throw new HttpFault(404, `"${from}" has no connection to "${to}".`)
  edit(site, from, (edges) => edges.filter((edge) => edgeOf(edge).to !== to))
  return connection
}

function edit(site: Site, id: string, change: (edges: (string | Connection)[]) => (string | Connection)[]): void {
  const { teams } = site.workbench
  const { path } = site.options
  try {
    teams.load(path)
    const { doc, revision } = teams.read(path)
    const agent = doc?.agents?.[id]
    if (!agent) throw new Refusal('conflict', 'The team file has changed.')
    const agents = { ...doc.agents, [id]: { ...agent, connections: change(agent.connections ?? []) } }
    teams.save(path, { ...doc, agents }, revision)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new HttpFault(409, 'The team file cannot be changed now: it has a mistake, or its owner is editing it.')
  }
}
