import type { ValidateFunction } from 'ajv'
import type { Json, JsonObject } from '../domain/a2a.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { says, type Tool } from './tool.ts'

const RESULT_TOOL = 'give_result'
const MAX_MISFITS = 3

const validators = new WeakMap<JsonObject, ValidateFunction>()

/**
 * An agent's output schema, offered to its model as a tool: every provider can fill in a tool's arguments, and some
 * constrain them. Only what fits the schema is taken.
 */
export class ResultForm {
  readonly tool: Tool
  result: { data: Json } | undefined
  readonly #validate: ValidateFunction
  #misfits = 0

  static async of(schema: JsonObject): Promise<ResultForm> {
    const validate = validators.get(schema) ?? (await compile(schema))
    validators.set(schema, validate)
    return new ResultForm(schema, validate)
  }

  constructor(schema: JsonObject, validate: ValidateFunction) {
    this.#validate = validate
    const description = 'Give your final result. Call this once, on its own, when your work is done.'
    this.tool = {
      spec: { name: RESULT_TOOL, description, parameters: schema },
      run: async (args) => says(this.#fill(args) ?? 'Taken.'),
    }
  }

  get corrected(): boolean {
    return this.#misfits > 0
  }

  /** For a model that answered in words. Returns what to tell it, unless those words were the JSON. */
  fillFromText(text: string): string | undefined {
    const json = text.trim().replace(/^```\w*|```$/g, '')
    let value: unknown
    try {
      value = JSON.parse(json)
    } catch {
      return this.#misfit('it is not JSON')
    }
    return this.#fill(value)
  }

  #fill(value: unknown): string | undefined {
    if (this.#validate(value)) {
      this.result = { data: value as Json }
      return undefined
    }
    const faults = this.#validate.errors?.slice(0, 8).map(({ instancePath, message, params }) => {
      return `${instancePath || 'it'} ${message}${params.allowedValues ? `: ${JSON.stringify(params.allowedValues)}` : ''}`
    })
    return this.#misfit(faults?.join('; ') ?? '')
  }

  #misfit(why: string): string {
    if (++this.#misfits >= MAX_MISFITS) {
      throw new Refusal(
        'model-failed',
        `After ${MAX_MISFITS} tries the answer does not fit the agent's output schema: ${why}.`,
      )
    }
    return `Error: that does not fit the required result, since ${why}. Call ${RESULT_TOOL} with a result that fits.`
  }
}

async function compile({ $schema: _, ...schema }: JsonObject): Promise<ValidateFunction> {
  const { Ajv } = await import('ajv')
  try {
    // `$async` would make the check a promise, which passes for true.
    return new Ajv({ strict: false, allErrors: true, validateFormats: false, logger: false }).compile({
      ...schema,
      $async: false,
    })
  } catch (error) {
    throw new Refusal('bad-team', `The agent's output is no usable JSON Schema: ${messageOf(error)}.`)
  }
}
