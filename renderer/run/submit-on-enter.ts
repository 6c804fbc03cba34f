import type { KeyboardEvent } from 'react'

/** Enter sends and Shift+Enter breaks the line. The Enter that ends an IME composition does neither. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
  event.preventDefault()
  event.currentTarget.form?.requestSubmit()
}
