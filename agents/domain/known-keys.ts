import { Refusal } from './refusal.ts'

/** Whatever starts as a vendor's keys do. It may follow a line break that is escaped, as in JSON. */
export const KEY_SHAPE =
  /(?<=^|\W|\\[nrt])(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|tvly|ntn|hf|sbp)[-_](?=[\w-]{0,200}[\dA-Z])[\w-]{12,2000}|(?:AKIA|AIza|eyJ)[\w.-]{15,20000}[\w-])/g

export function hasKeyShape(word: string): boolean {
  return word.match(KEY_SHAPE)?.[0] === word
}

/** Long base64 has these starts by chance. A token has dots, and Amazon's keys are in capitals. */
const BY_CHANCE = /^eyJ[^.]*$|^AKIA.{0,15}[a-z]/

/** Only those that are random too, since a name such as "pk_orders_2024_id" must stop nobody's work. */
export function keysIn(text: string): string[] {
  const isRandom = (run: string) => /\d/.test(run) || (run.length >= 30 && /[a-z]/.test(run) && /[A-Z]/.test(run))
  return (text.match(KEY_SHAPE) ?? []).filter(
    (key) => !BY_CHANCE.test(key) && key.match(/[A-Za-z\d]{16,}/g)?.some(isRandom),
  )
}

/** For text that is about to be stored as part of a team. */
export function refuseKeysIn(text: string, what: string): void {
  if (keysIn(text).length === 0) return
  throw new Refusal(
    'bad-input',
    `Something in ${what} looks like a key, which would be stored in the clear. Remove it.`,
  )
}
