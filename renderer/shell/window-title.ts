import { useTeam } from '../team/team-store.ts'

export function nameTeamInTitle(): void {
  useTeam.subscribe(({ doc }, before) => {
    if (doc?.name !== before.doc?.name) document.title = doc ? `${doc.name} – Switchboard` : 'Switchboard'
  })
}
