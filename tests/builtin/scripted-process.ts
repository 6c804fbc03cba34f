// Speaks for the model's process. It answers with its process id; the prompt can ask it to misbehave.
let isDeaf = false
process.on('message', ({ type, source, request }) => {
  if (type === 'abort') return isDeaf || process.send({ type: 'refused', code: 'model-failed', message: 'aborted' })
  const prompt = request?.messages[0].text
  if (prompt === 'crash') process.exit(7)
  isDeaf = prompt === 'deaf'
  process.send({ type: 'delta', text: String(process.pid), bytes: 1, usage: { inputTokens: 3, outputTokens: 1 } })
  if (prompt === 'endless' || isDeaf) return
  process.send({ type: 'done', contextTokens: source.maxContextTokens, turn: { calls: [], finish: 'done' } })
})
