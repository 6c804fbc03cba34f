import type { Usage } from '../domain/cost.ts'
import type { RefusalCode } from '../domain/refusal.ts'
import type { ModelRequest, ToolCall } from '../models/model.ts'

export interface Source {
  file: string
  /** Tells a replaced file from the one that is loaded. */
  changedMs: number
  /** The context to make room for, if the model was trained for that much. */
  maxContextTokens: number
}

/** The process does one job at a time. Without a request, it only loads the model. */
export interface Job {
  source: Source
  request?: ModelRequest
}

export interface Outcome {
  contextTokens: number
  turn?: { calls: Omit<ToolCall, 'id'>[]; finish: 'done' | 'length' }
}

/** Sent as tokens are made. `bytes` also counts reasoning and tool calls. */
export interface Delta {
  text: string
  bytes: number
  usage: Usage
}

export type ToModel = ({ type: 'start' } & Job) | { type: 'abort' }

export type FromModel =
  ({ type: 'delta' } & Delta) | ({ type: 'done' } & Outcome) | { type: 'refused'; code: RefusalCode; message: string }
