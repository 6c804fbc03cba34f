import { useRef, useState } from 'react'
import { Refusal } from '../../agents/domain/refusal.ts'
import { announceChange } from '../run/changes.ts'

/** The place where one address's key or token is kept. Setting an empty one removes it. */
export interface Slot {
  has(): Promise<boolean>
  set(secret: string): Promise<void>
}

/** A key or token in a form. It is kept only by `keep`, so that trying one out and then cancelling changes nothing. */
export function useTypedSecret() {
  const [text, setText] = useState('')
  const loan = useRef({ calls: 0, kept: false })
  const secret = text.trim()

  async function keep(slot: Slot): Promise<void> {
    if (!secret) return
    loan.current.kept = true
    await slot.set(secret)
    setText('')
    announceChange()
  }

  /** Makes a call with the typed secret in its slot, and takes it out again. Refuses to put it over a kept one. */
  async function lend<Result>(slot: Slot, call: () => Promise<Result>): Promise<Result> {
    if (!secret) return call()
    if (loan.current.calls === 0) {
      if (await slot.has())
        throw new Refusal(
          'conflict',
          'This address has a kept key, which trying the new one would replace. Choose “Replace the kept key” first, or clear the field to use the kept one.',
        )
      loan.current.kept = false
    }
    loan.current.calls += 1
    try {
      await slot.set(secret)
      return await call()
    } finally {
      loan.current.calls -= 1
      if (loan.current.calls === 0 && !loan.current.kept) await slot.set('')
      announceChange()
    }
  }

  return { text, secret, setText, keep, lend }
}
