import type { CardReport } from '../../../agents/domain/remote.ts'
import { Cards } from '../../../agents/remote/cards.ts'
import { Http } from '../../../agents/remote/http.ts'
import { RemoteFault } from '../../../agents/remote/remote-fault.ts'
import { EXIT, oneLine, print, printJson, table, tell } from '../terminal.ts'

/** Looks only at the card, so it needs no data folder. */
export async function cardCommand(url: string, options: { json?: boolean }): Promise<void> {
  const http = new Http()
  try {
    const report = await new Cards(http).inspect(url)
    process.exitCode = report.findings.some(({ severity }) => severity === 'error') ? EXIT.failed : EXIT.done
    if (options.json) printJson(report)
    else print(describe(report))
  } catch (error) {
    if (!(error instanceof RemoteFault)) throw error
    process.exitCode = EXIT.failed
    if (options.json) printJson({ error: { code: error.code, message: error.message } })
    tell(error.message)
  } finally {
    await http.close()
  }
}

function describe(report: CardReport): string {
  const { name, description, chosen, mismatch, skills, findings } = report
  const facts = [
    ['Card', report.cardUrl],
    ['Streaming', report.streaming ? 'yes' : 'no'],
    ['Credential', report.needsCredential ? 'required' : 'not asked for'],
    ['Signature', report.signature ?? 'none'],
  ]
  const interfaces = report.interfaces.map((entry) => [
    entry === chosen ? '*' : '',
    entry.dialect,
    entry.binding,
    entry.url,
  ])
  const rows = (cells: string[][]) =>
    table(
      cells.map((row) => row.map((cell) => oneLine(cell, 200))),
      4,
    )
  const faults = findings.map(({ severity, section, message }) => `${severity} (§${section}): ${oneLine(message, 400)}`)
  return [
    [oneLine(name, 200), oneLine(description, 600)].filter(Boolean).join('\n'),
    rows(facts),
    interfaces.length > 0 && `Interfaces (* is used)\n${rows(interfaces)}`,
    mismatch &&
      `Choose the agent's "endpoint": ${oneLine(mismatch.here, 300)} (where the card was found) or ${oneLine(mismatch.named, 300)} (as it says).`,
    skills.length > 0 && `Skills\n${rows(skills.map((skill) => [skill.id, skill.description || skill.name]))}`,
    faults.join('\n') || 'Nothing in the card goes against the specification.',
  ]
    .filter(Boolean)
    .join('\n\n')
}
