import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { TeamDoc } from '../../../agents/domain/team.ts'
import type { TeamFile, TeamListing } from '../../../agents/domain/team-file.ts'
import { path } from './fields.ts'

export const teamsContract = {
  list: oc.output(type<TeamListing[]>()),
  /** Reads a file and adds it to the list. */
  open: oc.input(path).output(type<TeamFile>()),
  /** A new, empty team in the data folder. */
  create: oc.input(z.object({ name: z.string().min(1) })).output(type<TeamFile>()),
  /** Refused with `conflict` if the file is no longer at `revision`, and with `bad-team` if `doc` has a wrong shape. */
  save: oc.input(path.extend({ doc: z.custom<TeamDoc>(), revision: z.string() })).output(type<TeamFile>()),
  /** Yields the file each time that something else has changed it. */
  watch: oc.input(path).output(type<AsyncIteratorObject<TeamFile>>()),
  /** Agrees to these items, named by their `text`. */
  consent: oc.input(path.extend({ items: z.array(z.string()) })).output(type<TeamFile>()),
  /** Takes a team off the list. Its file stays. */
  forget: oc.input(path).output(type<void>()),
  /** The system's open dialog, on the desktop only. Null if it was dismissed. */
  pick: oc.output(type<string | null>()),
}
