/** Puts a value where the page finds it after a reload, a crash or a restart. Undefined removes it. */
export function keep(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(key)
    else localStorage.setItem(key, JSON.stringify(value))
  } catch {
    // It is past the browser's quota. That must not stop the typing, nor leave an older value to come back.
    localStorage.removeItem(key)
  }
}

export function kept<Value>(key: string): Value | undefined {
  return JSON.parse(localStorage.getItem(key) ?? 'null') ?? undefined
}
