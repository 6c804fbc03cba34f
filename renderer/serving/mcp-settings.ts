/** What to paste into an MCP client, for a team that is served at this address. */
export function mcpSettings(servedUrl: string, token: string): string {
  const switchboard = { type: 'http', url: `${servedUrl}/mcp`, headers: { Authorization: `Bearer ${token}` } }
  return JSON.stringify({ mcpServers: { switchboard } }, null, 2)
}
