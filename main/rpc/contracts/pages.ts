import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { PageStatus } from '../../../agents/domain/page.ts'

/** An agent with `page` in the team file at `path`, as it is saved: save an edit before asking about it. */
const page = z.object({ path: z.string(), agent: z.string() })

export const pagesContract = {
  /** Opens nothing, and is cheap enough to poll. */
  status: oc.input(page).output(type<PageStatus>()),
  /**
   * Opens the page if it is closed, and brings it to the front. Refused with `needs-consent` until the user has agreed
   * to opening it, with `unsupported` outside the desktop app, and with `remote-failed` and the cause if it does not load.
   */
  open: oc.input(page).output(type<PageStatus>()),
  /** Its open tasks fail. */
  close: oc.input(page).output(type<PageStatus>()),
}
