import { FIRST } from './migrations/1-first.ts'
import { FORKS } from './migrations/2-forks.ts'
import { UPKEEP } from './migrations/3-upkeep.ts'
import { LEANER_WRITES } from './migrations/4-leaner-writes.ts'

/** The schema, one entry per version. A released entry never changes: add the next one. */
export const MIGRATIONS: readonly string[] = [FIRST, FORKS, UPKEEP, LEANER_WRITES]
