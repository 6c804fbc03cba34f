/** How a connection reaches its agent: as raw tools, as one tool, or as an A2A peer. */
export const CHANNELS = ['tools', 'agent-tool', 'a2a'] as const
export type Channel = (typeof CHANNELS)[number]

/** For one run: this channel on one connection, or on every connection of the agent that gets the prompt. */
export interface ChannelChoice {
  channel: Channel
  edge?: { from: string; to: string }
}
