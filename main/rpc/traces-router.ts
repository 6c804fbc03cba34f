export function tracesRouter(..._: unknown[]) {
  return {}
}
