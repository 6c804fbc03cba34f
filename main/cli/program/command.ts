import { type Command, Option } from 'commander'

/** Each command's code is loaded only when it runs, and gets its arguments and then all options, the shared ones too. */
export function command<Args extends unknown[]>(base: Command, load: () => Promise<(...args: Args) => unknown>): void {
  base.action(async () => {
    await (await load())(...([...base.processedArgs, base.optsWithGlobals()] as Args))
  })
}

export const json = () => new Option('--json', 'print only JSON on standard output')
export const trust = () => new Option('--trust', 'agree to what the team file wants to load, read and use')
