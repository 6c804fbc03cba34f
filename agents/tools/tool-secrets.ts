import { hash } from 'node:crypto'
import { dirname, resolve } from 'node:path'
import { fillReferences, mapSettings, type Reference, referencesOf } from '../domain/mcp-secrets.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { TAVILY, type ToolConfig, type ToolOf, type ToolSecret } from '../domain/tool-spec.ts'
import { keySlot, SERVER_SLOT, type Secrets } from '../store/secrets.ts'
import type { Launch } from './mcp-servers.ts'

/** Variables that hold no secret. Hiding them would garble every path in a result. */
const PLAIN = /^(HOME|USER(NAME|PROFILE)?|PATH|PWD|TMPDIR|TEMP|LANG|(LOCAL)?APPDATA|XDG_\w+)$/

export function toolIn({ team }: LoadedTeam, id: string): ToolConfig {
  const spec = Object.hasOwn(team.tools, id) ? team.tools[id] : undefined
  if (!spec) throw new Refusal('not-found', `The team has no tool "${id}". Add it under "tools".`)
  return spec
}

/** The keys of tools. Each is kept for one server, so no other team file or server can name it and get it. */
export class ToolSecrets {
  readonly #secrets: Secrets

  constructor(secrets: Secrets) {
    this.#secrets = secrets
  }

  list(loaded: LoadedTeam, id: string): ToolSecret[] {
    return placesOf(loaded, id).map(({ name, source, slot, variable }) => {
      return { name, source, isSet: this.#secrets.get(slot, variable) !== undefined }
    })
  }

  set(loaded: LoadedTeam, id: string, name: string, value: string): void {
    const place = placesOf(loaded, id).find((place) => place.name === name)
    if (!place) throw new Refusal('not-found', `"${id}" refers to no secret ${name}. Save the team first.`)
    this.#secrets.set(place.slot, value)
  }

  tavilyKey(id: string, spec: ToolOf<'tavily'>): string {
    return this.#need(id, tavilyPlace(spec))
  }

  /** The server's settings with every reference filled in. Throws `Pause` for one that is missing. */
  launch(loaded: LoadedTeam, id: string, spec: ToolOf<'mcp'>): Launch {
    const secrets: string[] = []
    const filled = mapSettings(spec, (text) =>
      fillReferences(text, (reference) => {
        const place = serverPlace(loaded, spec, reference)
        const value =
          reference.fallback === undefined ? this.#need(id, place) : this.#secrets.get(place.slot, place.variable)
        if (value && !PLAIN.test(place.variable ?? '')) secrets.push(...spellings(value))
        return value ?? reference.fallback ?? ''
      }),
    )
    return {
      ...filled,
      cwd: resolve(dirname(loaded.path), spec.cwd ?? '.'),
      secrets,
      timeoutSeconds: spec.timeoutSeconds,
    }
  }

  #need(id: string, { name, slot, variable }: Place): string {
    const value = this.#secrets.get(slot, variable)
    if (value !== undefined) return value
    const question = `The tool "${id}" needs ${name}. ${variable ? 'Set that variable or enter it' : 'Enter it'}, then try again.`
    throw new Pause({ kind: 'credential', question, origin: slot })
  }
}

type Place = Omit<ToolSecret, 'isSet'> & { slot: string; variable?: string }

function placesOf(loaded: LoadedTeam, id: string): Place[] {
  const spec = toolIn(loaded, id)
  if (spec.kind === 'tavily') return [tavilyPlace(spec)]
  return spec.kind === 'mcp' ? referencesOf(spec).map((reference) => serverPlace(loaded, spec, reference)) : []
}

function tavilyPlace({ apiKeyEnv = TAVILY.keyEnv, baseUrl = TAVILY.address }: ToolOf<'tavily'>): Place {
  return { name: apiKeyEnv, source: 'keychain', slot: keySlot(baseUrl), variable: apiKeyEnv }
}

function serverPlace({ path }: LoadedTeam, spec: ToolOf<'mcp'>, { name, source }: Reference): Place {
  // The same words start another program in another folder.
  const server = spec.url?.replace(/[?#].*/, '') ?? [
    resolve(dirname(path), spec.cwd ?? '.'),
    spec.command,
    spec.args ?? [],
  ]
  const slot = `${SERVER_SLOT}${hash('sha256', JSON.stringify(server)).slice(0, 32)}/${name}`
  return { name, source, slot, variable: source === 'environment' ? name : undefined }
}

/** The forms in which a server may echo a secret, or the telling part of one. */
function spellings(secret: string): string[] {
  const parts = [secret, secret.replace(/^(Bearer|Basic|Token) +/i, ''), URL.parse(secret)?.password || secret]
  return parts.flatMap((part) => [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part.toWellFormed())])
}
