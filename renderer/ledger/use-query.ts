import { useCallback } from 'react'
import { useLive } from '../run/use-live.ts'

function useLoader<Input, Data>(call: (input: Input) => Promise<Data>, input: Input) {
  const text = JSON.stringify(input)
  return useCallback(() => call(JSON.parse(text)), [call, text])
}

/** `useLive` for a stable `call` whose input is plain data. The last answer stays up while `subject` is the same. */
export function useQuery<Input, Data>(
  call: (input: Input) => Promise<Data>,
  input: NoInfer<Input>,
  subject: unknown = input,
) {
  return useLive(JSON.stringify(subject), useLoader(call, input))
}

/** For what is too large to load again at each change. */
export function useOnce<Input, Data>(call: (input: Input) => Promise<Data>, input: NoInfer<Input>) {
  return useLive(JSON.stringify(input), useLoader(call, input), true)
}
