import { FIRST } from './migrations/1-first.ts'
import { FORKS_AND_UPKEEP } from './migrations/2-forks-and-upkeep.ts'

/** The schema, one entry per version. A released entry never changes: add the next one. */
export const MIGRATIONS: readonly string[] = [FIRST, FORKS_AND_UPKEEP]
