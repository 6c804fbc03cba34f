import { createORPCClient } from '@orpc/client'
import type { Api } from '../main/rpc/contract.ts'
import { portLink } from './connection/port-link.ts'
import { countingSlowCalls } from './connection/slow-calls.ts'
import { socketLink } from './connection/socket-link.ts'

/** The workbench. Calls made before it is reached wait for it. */
export const api: Api = createORPCClient(countingSlowCalls(globalThis.desktop ? portLink() : socketLink()))
