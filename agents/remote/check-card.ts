import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { addressOf, BINDINGS, type CardReport, type Finding, isLoopback } from '../domain/remote.ts'
import { withoutSecrets } from '../store/wiretap.ts'
import { requirementsOf } from './credential.ts'
import type { FoundCard } from './find-card.ts'
import { listIn, objectIn, shown, textIn } from './foreign-json.ts'

const MAX_FINDINGS = 100

const SHAPES = {
  text: (value: Json) => typeof value === 'string',
  'an object': isJsonObject,
  'a list': Array.isArray,
  'a list of texts': (value: Json) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
}
type Fields = Record<string, keyof typeof SHAPES>

const CARD: Fields = {
  name: 'text',
  description: 'text',
  version: 'text',
  capabilities: 'an object',
  defaultInputModes: 'a list of texts',
  defaultOutputModes: 'a list of texts',
  skills: 'a list',
}
const SKILL: Fields = { id: 'text', name: 'text', description: 'text', tags: 'a list of texts' }
const INTERFACE: Fields = { url: 'text', protocolBinding: 'text', protocolVersion: 'text' }

export const error = (section: string, message: string): Finding => ({ severity: 'error', section, message })
export const warning = (section: string, message: string): Finding => ({ severity: 'warning', section, message })

/** A card by the specification, 1.0.1, errors first. What an older card lacks only by its age is a warning. */
export function checkCard(found: FoundCard, report: CardReport): Finding[] {
  const { raw } = found
  const lack = 'supportedInterfaces' in raw || 'protocolVersion' in raw ? error : warning
  const required = (section: string, owner: string, value: Json, fields: Fields) =>
    Object.entries(fields).flatMap(([name, shape]) => {
      const field = objectIn(value)[name]
      if (field === undefined || field === null) return lack(section, `${owner} has no "${name}", which is required.`)
      return SHAPES[shape](field)
        ? []
        : error(section, `${owner} has ${shown(field)} as "${name}"; it must be ${shape}.`)
    })
  const each = (name: string) => listIn(raw[name]).slice(0, MAX_FINDINGS)
  const findings = [
    ...checkReach(report),
    ...checkAge(found),
    ...required('4.4.1', 'The card', raw, CARD),
    ...each('supportedInterfaces').flatMap((entry, index) => [
      ...required('4.4.6', `Interface ${index + 1}`, entry, INTERFACE),
      ...checkInterface(`Interface ${index + 1}`, objectIn(entry)),
    ]),
    ...each('skills').flatMap((skill, index) => required('4.4.5', `Skill ${index + 1}`, skill, SKILL)),
    ...[...Map.groupBy(report.skills, ({ id }) => id)].flatMap(([id, twins]) =>
      twins.length > 1 ? error('4.4.5', `${twins.length} skills have the id ${shown(id)}; each needs its own.`) : [],
    ),
    ...checkCapabilities(objectIn(raw.capabilities)),
    ...checkSecurity(raw),
  ]
  return findings.sort((a, b) => a.severity.localeCompare(b.severity)).slice(0, MAX_FINDINGS)
}

function checkReach({ chosen, mismatch }: CardReport): Finding[] {
  if (!chosen) {
    const usable = `an http(s) address, a binding among ${BINDINGS.join(', ')} and a version up to 1`
    return [error('8.3.1', `The card has no interface that can be used: none has ${usable}.`)]
  }
  const url = addressOf(chosen.url)
  const findings: Finding[] = []
  if (mismatch) {
    const named = shown(withoutSecrets(mismatch.named))
    findings.push(warning('8.3.1', `The card names ${named}, which is not the origin that it was found at.`))
  }
  if (url?.protocol === 'http:' && !isLoopback(url.hostname)) {
    findings.push(warning('7.1', 'The agent is called without TLS, so messages and tokens can be read on the way.'))
  }
  return findings
}

function checkAge({ raw, url, byMethod }: FoundCard): Finding[] {
  const findings: Finding[] = []
  if (byMethod || url.pathname.endsWith('/.well-known/agent.json')) {
    const how = byMethod ? 'the method agent/getCard' : 'agent.json'
    findings.push(warning('8.2', `The card came from ${how}; clients look for /.well-known/agent-card.json.`))
  }
  if ('supportedInterfaces' in raw) return findings
  const age =
    'protocolVersion' in raw
      ? `The card is written for version ${shown(raw.protocolVersion)}, and has no "supportedInterfaces".`
      : 'The card names no protocol version, so its dialect is a guess.'
  return [...findings, warning('8.3.1', age)]
}

function checkInterface(owner: string, { url, protocolBinding, protocolVersion }: JsonObject): Finding[] {
  const findings: Finding[] = []
  if (typeof url === 'string' && !addressOf(url)) {
    findings.push(
      error('4.4.6', `${owner} has ${shown(withoutSecrets(url))} as "url"; it must be an absolute address.`),
    )
  }
  if (typeof protocolBinding === 'string' && !BINDINGS.some((known) => known === protocolBinding)) {
    findings.push(warning('5.8', `${owner} has the binding ${shown(protocolBinding)}, which is not a standard one.`))
  }
  if (typeof protocolVersion === 'string' && !/^\d+\.\d+$/.test(protocolVersion)) {
    findings.push(warning('3.6', `${owner} has the version ${shown(protocolVersion)}; use major.minor, such as "1.0".`))
  }
  return findings
}

function checkCapabilities(capabilities: JsonObject): Finding[] {
  const flags = ['streaming', 'pushNotifications', 'extendedAgentCard'].flatMap((name) =>
    typeof (capabilities[name] ?? false) === 'boolean'
      ? []
      : error('4.4.3', `The capability "${name}" is ${shown(capabilities[name])}; it must be true or false.`),
  )
  const demands = listIn(capabilities.extensions)
    .map(objectIn)
    .filter(({ required }) => required === true)
    .map(({ uri }) =>
      warning('4.6.3', `The agent requires the extension ${shown(uri)}, and may refuse calls without it.`),
    )
  return [...flags, ...demands]
}

function checkSecurity(raw: JsonObject): Finding[] {
  const schemes = objectIn(raw.securitySchemes)
  return [
    ...[...new Set(requirementsOf(raw).flat())].flatMap((name) =>
      Object.hasOwn(schemes, name)
        ? []
        : error('4.4.1', `The card requires ${shown(name)}, which "securitySchemes" lacks.`),
    ),
    ...Object.entries(schemes).flatMap(([name, scheme]) =>
      textIn(objectIn(objectIn(scheme).scheme).$case)
        ? error('4.5.1', `The security scheme ${shown(name)} has an SDK's "$case" wrapper in place of its JSON form.`)
        : [],
    ),
  ]
}
