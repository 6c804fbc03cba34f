import type { TeamDoc } from '../../agents/domain/team.ts'
import type { Point } from './agent-edits.ts'
import { placesOf } from './layout.ts'
import { useTeam } from './team-store.ts'

const laidOutByPath = new Map<string | undefined, Map<string, Point>>()
const laidOutInPast = new WeakMap<TeamDoc, Map<string, Point>>()

/** Where each agent of the team on screen is drawn. */
export function shownPlaces(doc: TeamDoc): Map<string, Point> {
  const { file, past } = useTeam.getState()
  const laidOut = (doc === past ? laidOutInPast.get(doc) : laidOutByPath.get(file?.path)) ?? new Map()
  if (doc === past) laidOutInPast.set(doc, laidOut)
  else laidOutByPath.set(file?.path, laidOut)
  return placesOf(doc, laidOut)
}
