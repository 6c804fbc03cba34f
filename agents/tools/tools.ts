import type { JsonObject, Part } from '../domain/a2a.ts'
import type { FileRef } from '../domain/files.ts'
import { suggest } from '../domain/problems.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import type { Skill } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { type OperationView, OTHERS, permissionOf, splitToolName, type ToolConfig } from '../domain/tool-spec.ts'
import type { Ledger } from '../ledger/ledger.ts'
import { Web } from '../net/web.ts'
import type { SkillRunner } from '../skills/skill-runner.ts'
import type { Files } from '../store/files.ts'
import type { Journal } from '../store/journal.ts'
import type { Secrets } from '../store/secrets.ts'
import type { Store } from '../store/store.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Tool } from '../work/tool.ts'
import { ArgumentChecker, fillArguments } from './arguments.ts'
import { Documents } from './documents.ts'
import { FetchTool } from './fetch-tool.ts'
import { FolderTool } from './folder-tool.ts'
import { McpServers } from './mcp-servers.ts'
import { McpTool } from './mcp-tool.ts'
import { type Connector, DEFAULT_TIMEOUT_SECONDS, failure, type Operation, quoted } from './operation.ts'
import { SearxngTool, TavilyTool } from './search-tools.ts'
import { type Target, ToolCall } from './tool-call.ts'
import { nameFor } from './tool-name.ts'
import { ToolSecrets, toolIn } from './tool-secrets.ts'

interface ToolsParts {
  store: Store
  journal: Journal
  ledger: Ledger
  secrets: Secrets
  files: Files
  skills: SkillRunner
  env: NodeJS.ProcessEnv
}

/** The tools of every team, for models, skills and the window. It is given only teams that the user has agreed to. */
export class Tools {
  readonly secrets: ToolSecrets
  readonly #parts: ToolsParts
  readonly #documents: Documents
  readonly #web = new Web()
  readonly #servers = new McpServers()
  readonly #checker = new ArgumentChecker()

  constructor(parts: ToolsParts) {
    this.secrets = new ToolSecrets(parts.secrets)
    this.#parts = parts
    this.#documents = new Documents(parts.skills)
  }

  /** These tools of the team, for a task's model. A task that wakes is offered the same again. */
  async offer(activation: Activation, ids: string[]): Promise<Tool[]> {
    const listings = await Promise.all([...new Set(ids)].map((id) => this.#list(activation, id)))
    const names = new Set<string>()
    return listings.flatMap(({ operations, failed, ...tool }): Tool[] => {
      if (failed !== undefined) {
        activation.note(`tools/${tool.id}/note`, `The agent has to do without "${tool.id}". ${failed}`)
        const description = `The tools of "${tool.id}" cannot be reached. If the job needs them, say so in your answer.`
        const name = nameFor(`${tool.id}_unavailable`, names)
        const spec = { name, description, parameters: { type: 'object', properties: {} } }
        return [{ spec, run: async () => errorResult(tool.id, failed) }]
      }
      for (const name of Object.keys(tool.spec.permissions ?? {})) {
        if (name === OTHERS || operations.length === 0 || operations.some((known) => known.name === name)) continue
        const fix = suggest(
          name,
          operations.map((known) => known.name),
        )
        activation.note(
          `tools/${tool.id}/unknown/${name}`,
          `"${tool.id}" has no tool "${name}", so that permission has no effect. ${fix}`,
        )
      }
      return operations
        .filter(({ name, changes }) => permissionOf(tool.spec, name, changes) !== 'off')
        .map((operation) => {
          const isAlone = operations.length === 1 && tool.spec.kind !== 'mcp'
          const name = nameFor(isAlone ? tool.id : `${tool.id}_${operation.name}`, names)
          return this.#forModel(activation, { ...tool, operation }, name)
        })
    })
  }

  /** The `tool` skill handler. Without `args`, the skill's input is the arguments. */
  async callSkill(activation: Activation, skill: Skill, input: JsonObject): Promise<Part[]> {
    const { name = '', args } = typeof skill.tool === 'object' ? skill.tool : { name: skill.tool, args: undefined }
    const { tool: id, operation: wanted } = splitToolName(name)
    const { operations, failed, ...tool } = await this.#list(activation, id)
    if (failed !== undefined) throw failure(failed)
    const operation = operations.find(({ name }) => (wanted === undefined ? operations.length === 1 : name === wanted))
    if (!operation) {
      const known = operations.map((operation) => `${id}.${operation.name}`)
      throw failure(`The skill "${skill.id}" calls "${name}", which is not an operation. ${suggest(name, known)}`)
    }
    if (permissionOf(tool.spec, operation.name, operation.changes) === 'off') {
      throw failure(`The skill "${skill.id}" calls "${name}", which is off. Set its permission to allow or ask.`)
    }
    const spec = { ...tool.spec, timeoutSeconds: skill.timeoutSeconds ?? tool.spec.timeoutSeconds }
    const call = new ToolCall(activation, this.#checker, { ...tool, spec, operation }, 'skill/tool')
    const result = await call.run(args ? fillArguments(args, input) : input, 'skill')
    if ('failed' in result) throw new Refusal(result.refused ? 'rejected' : 'tool-failed', result.failed)
    return result.data === undefined ? result.parts : [...result.parts, { data: result.data, metadata: { from: id } }]
  }

  /** The text of a stored PDF, DOCX, HTML or text file. Undefined for other kinds; a damaged file is refused. */
  async textOf(file: FileRef, signal: AbortSignal): Promise<string | undefined> {
    return (await this.#documents.read({ ...file, bytes: this.#parts.files.read(file.url) }, signal))?.text
  }

  async operations(loaded: LoadedTeam, id: string): Promise<OperationView[]> {
    const operations = await this.#outsideRun(loaded, id, (connector, signal) => connector.operations(signal))
    return operations.map(({ name, description, changes }) => {
      return { name, description, changes, permission: permissionOf(toolIn(loaded, id), name, changes) }
    })
  }

  test(loaded: LoadedTeam, id: string): Promise<string> {
    return this.#outsideRun(loaded, id, (connector, signal) => connector.test(signal))
  }

  async close(): Promise<void> {
    await Promise.all([this.#servers.close(), this.#web.close()])
  }

  #forModel(activation: Activation, target: Target & { spec: ToolConfig }, name: string): Tool {
    const { description, parameters } = target.operation
    const origin = target.spec.kind === 'mcp' ? `The MCP server "${target.id}" describes it: ` : ''
    return {
      spec: { name, description: origin + description, parameters },
      run: async (args, key) => {
        const result = await new ToolCall(activation, this.#checker, target, key).run(args, 'model')
        if (!('failed' in result)) return result
        return result.refused ? { parts: [{ text: result.failed }] } : errorResult(target.id, result.failed)
      },
    }
  }

  async #list(activation: Activation, id: string) {
    const spec = toolIn(activation.run.loaded, id)
    const connector = this.#connect(activation.run.loaded, id, spec)
    const list = async (): Promise<{ operations: Operation[]; failed?: string }> => {
      try {
        return { operations: await connector.operations(activation.signal) }
      } catch (error) {
        if (error instanceof Refusal) return { operations: [], failed: error.message }
        throw error
      }
    }
    const { permissions = {} } = spec
    const isOff = permissions[OTHERS] === 'off' && Object.values(permissions).every((value) => value === 'off')
    if (isOff) return { id, spec, connector, operations: [], failed: undefined }
    const what = { kind: 'mark', label: id } as const
    const listing = spec.kind === 'mcp' ? activation.step(`tools/${id}`, what, () => activation.attempt(list)) : list()
    return { id, spec, connector, ...(await listing) }
  }

  async #outsideRun<Result>(
    loaded: LoadedTeam,
    id: string,
    use: (connector: Connector, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const spec = toolIn(loaded, id)
    const seconds = spec.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS
    const signal = AbortSignal.timeout(Math.ceil(seconds * 1000))
    try {
      return await use(this.#connect(loaded, id, spec), signal)
    } catch (error) {
      if (error instanceof Pause) throw new Refusal('unauthenticated', error.message)
      throw signal.aborted ? failure(`"${id}" gave no answer within ${seconds} s, its timeoutSeconds.`) : error
    }
  }

  #connect(loaded: LoadedTeam, id: string, spec: ToolConfig): Connector {
    const { files, ledger } = this.#parts
    switch (spec.kind) {
      case 'tavily':
        return new TavilyTool(id, spec, this.#web, ledger, () => this.secrets.tavilyKey(id, spec))
      case 'searxng':
        return new SearxngTool(id, spec, this.#web)
      case 'fetch':
        return new FetchTool(this.#web, this.#documents)
      case 'folder':
        return new FolderTool(id, spec, loaded, this.#documents, files)
      case 'mcp':
        return new McpTool(id, this.#servers, files, () => this.secrets.launch(loaded, id, spec))
    }
  }
}

/** A failure may repeat a server's own words, so it is quoted too. */
function errorResult(id: string, message: string) {
  return { parts: [{ text: 'Error:' }, quoted(id, message)] }
}
