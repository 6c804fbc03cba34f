import { hasKeyShape } from './known-keys.ts'
import type { ToolOf } from './tool-spec.ts'

/** The settings of an MCP server in which a secret may be referred to, as text. */
export interface Settings {
  command?: string
  args?: string[]
  env?: Record<string, string>
  url?: string
  headers?: Record<string, string>
}

/** `${NAME}`, `${NAME:-fallback}` or `${secret:NAME}`. */
export interface Reference {
  name: string
  source: 'keychain' | 'environment'
  fallback?: string
}

const REFERENCE = /\$\{(?:(secret):|env:)?([A-Za-z_]\w*)(?::-([^{}]*))?\}/g
const SECRET_NAME =
  /(^|_)(PAT|PASS|PWD|SIG|AUTH|AUTHORIZATION|COOKIE|BEARER|(API|ACCESS)?KEY)(_|$)|TOKEN(?!S|IZ)|SECRET|PASSW|PASSPHRASE|CREDENTIAL/
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|URL|URI|ENDPOINT|MODE|TYPE|METHOD|NAME|ENV|HEADER|PORT|HOST|LIMIT|PREFIX)$|^(NO|PROJECT)_/
const PLACEHOLDER = /^(<.*>|\[.*\]|\{\{.*\}\}|(.*[-_ ])?your[-_ ].*|.*[-_ ]here|.*\.\.\.|x{3,}|\*{3,}|change_?me|)$/i

export function fillReferences(text: string, valueFor: (reference: Reference) => string): string {
  return text.replace(REFERENCE, (_, secret: string | undefined, name: string, fallback: string | undefined) =>
    valueFor({ name, source: secret ? 'keychain' : 'environment', fallback }),
  )
}

/** `name` is the variable's or the header's, or the argument before. */
export function mapSettings(
  { command, args, env, url, headers }: ToolOf<'mcp'>,
  change: (text: string, name: string, key: keyof Settings) => string,
): Settings {
  const each = (values: NonNullable<typeof env>, key: keyof Settings) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value, name, key)]))
  return {
    ...(command !== undefined && { command: change(command, '', 'command') }),
    ...(args && { args: args.map((arg, index) => change(arg, args[index - 1] ?? '', 'args')) }),
    ...(env && { env: each(env, 'env') }),
    ...(url !== undefined && { url: change(url, '', 'url') }),
    ...(headers && { headers: each(headers, 'headers') }),
  }
}

/** Each once. */
export function referencesOf(spec: ToolOf<'mcp'>): Reference[] {
  const found = new Map<string, Reference>()
  mapSettings(spec, (text) =>
    fillReferences(text, (reference) => {
      found.set(`${reference.source} ${reference.name}`, reference)
      return ''
    }),
  )
  return [...found.values()]
}

interface Lifted {
  name: string
  key: keyof Settings
  /** Undefined where the settings held only a placeholder, such as <your key>. */
  value: string | undefined
}

/** The settings with each thing that looks like a secret replaced by a reference, and those things. */
export function liftSecrets(spec: ToolOf<'mcp'>): { settings: Settings; lifted: Lifted[] } {
  const lifted = new Map<string, Lifted>()
  const settings = mapSettings(spec, (text, name, key) => {
    const lift: Lift = (wanted, value) => {
      const stem = constantName(wanted) || 'SECRET'
      const free = lifted.has(stem) ? `${stem}_${lifted.size + 1}` : stem
      lifted.set(free, { name: free, key, value: PLACEHOLDER.test(value) ? undefined : value })
      return `\${secret:${free}}`
    }
    if (key !== 'args') return liftValue(name, text, lift)
    // --token=…, NAME=… after docker's -e, and "Header: …" after --header.
    const [, inner, sign, value = ''] = /^([\w-]+)(=|:(?!\/\/) *)(.*)$/s.exec(text) ?? []
    if (inner && (sign === '=' || /^(-H|--headers?)$/.test(name))) return inner + sign + liftValue(inner, value, lift)
    return liftValue(/^--?[\w-]+$/.test(name) && !text.startsWith('-') ? name : '', text, lift)
  })
  return { settings, lifted: [...lifted.values()] }
}

type Lift = (name: string, value: string) => string

function liftValue(name: string, text: string, lift: Lift): string {
  if (/^[a-z][\w+.:-]*:\/\//i.test(text)) return liftFromAddress(text, lift)
  if (text.includes('${') || /^(true|false|none|\d{1,3}|(\.{0,2}|~)\/[\w .@/-]*|[A-Z]:[\\/].*)$/i.test(text))
    return text
  const [, scheme = '', value = ''] = /^((?:Bearer|Basic|Token)\s+)?(.*)$/is.exec(text.trim()) ?? []
  const constant = constantName(name)
  const isNamed = SECRET_NAME.test(constant) && !ABOUT_A_SECRET.test(constant)
  const holdsOne =
    /\b(password|pwd|accountkey)=[^;\s]|"Bearer \S|PRIVATE KEY-----|"(api_?key|token|password)" *:/i.test(value)
  return scheme || isNamed || holdsOne || looksRandom(value) ? scheme.replace(/\s+/, ' ') + lift(name, value) : text
}

function liftFromAddress(address: string, lift: Lift): string {
  return address
    .replace(/^([^/]*\/\/[^/:@]*:)([^/]+)(?=@)/, (all, start, value) =>
      value.includes('${') ? all : start + lift('PASSWORD', value),
    )
    .replace(/(?<=\/)[\w=-]+(?=[/?#@]|$)/g, (part) => (looksRandom(part) ? lift('URL_KEY', part) : part))
    .replace(/(?<=[?&])([\w.-]+)=([^&#]+)/g, (_, name, value) => `${name}=${liftValue(name, value, lift)}`)
}

/** A vendor's prefix, or a long run of letters in both cases and digits. An id in hexadecimal is not taken for one. */
function looksRandom(text: string): boolean {
  const mixed = (run: string) => run.length >= 24 && [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(run))
  return hasKeyShape(text) || (/^[\w+=-]+$/.test(text) && text.split(/[-_]/).some(mixed))
}

/** "--api-key" and "apiKey" are both API_KEY. */
export function constantName(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').match(/[A-Za-z\d]+/g) ?? []
  return words.join('_').toUpperCase().replace(/^\d/, '_$&')
}
