import { Refusal } from '../domain/refusal.ts'

/**
 * What went wrong decides what may be done next:
 * - `unreached`: nothing was sent.
 * - `unauthenticated`, `misaddressed` (no such method, path or version), `refused`: it was turned down, and did not run.
 * - `busy`: it did not run, and may be asked again later.
 * - `dropped` (no answer came), `failed` (a server error), `garbled` (an answer that cannot be read): it may have run.
 * - `oversized`: the answer is past our limits, and asking again would give the same.
 */
export type FaultKind =
  'unreached' | 'unauthenticated' | 'misaddressed' | 'refused' | 'busy' | 'dropped' | 'failed' | 'garbled' | 'oversized'

export class RemoteFault extends Refusal {
  readonly kind: FaultKind

  constructor(kind: FaultKind, message: string) {
    super('remote-failed', message)
    this.kind = kind
  }
}

export function isFault(error: unknown, ...kinds: FaultKind[]): error is RemoteFault {
  return error instanceof RemoteFault && kinds.includes(error.kind)
}

export function didNotRun(error: unknown): boolean {
  return isFault(error, 'unreached', 'unauthenticated', 'misaddressed', 'refused', 'busy')
}
