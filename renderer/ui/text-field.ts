export function isTextField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('input, textarea')
}
