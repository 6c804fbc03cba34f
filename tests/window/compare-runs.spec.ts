import { expectAccessible } from './accessible.ts'
import { expect } from './fixtures.ts'
import { answer, button, envelopes, savedBy, send, showTab, test } from './run-steps.ts'
import { teamFile } from './team-files.ts'

test('a run is exported, imported, replayed and compared with another', async ({ app, serve }) => {
  const tokens = { input: 500, output: 100 }
  const server = await serve(({ prompt, tools, results }) => {
    if (!tools.includes('ask_scout')) return { text: `Notes on ${prompt}`, tokens }
    if (results.length > 0) return { text: `The ${prompt} hunt at night, and rest by day.`, tokens }
    const asked = prompt === 'owls' ? ['scout'] : ['scout', 'checker']
    return { calls: asked.map((agent) => [`ask_${agent}`, { message: prompt }]), tokens }
  })
  const agents = {
    manager: { model: 'm', connections: ['scout', 'checker'] },
    scout: { model: 'm' },
    checker: { model: 'm' },
  }
  const team = teamFile(app, JSON.stringify({ switchboard: 1, name: 'Birds', models: { m: server.model }, agents }))
  const page = await app.open({ team: team.path })
  const runs = page.getByRole('list', { name: 'Past runs' }).getByRole('listitem')
  const menuItem = async (run, name) => {
    await button(run, 'Replay, compare or export').click()
    return page.getByRole('menuitem', { name, exact: true })
  }
  const choose = (text) =>
    page.getByLabel('Run file').setInputFiles({ name: 'owls.run.jsonl', mimeType: '', buffer: Buffer.from(text) })
  for (const prompt of ['owls', 'bats']) {
    await send(page, prompt)
    await expect(answer(page)).toContainText(`The ${prompt} hunt at night, and rest by day.`)
  }

  await showTab(page, 'History')
  const file = await savedBy(app, await menuItem(runs.last(), 'Export'))
  await choose(file.slice(0, -40))
  await expect(page.getByText(/is cut short/).first()).toBeVisible()
  await choose(file)
  await expect(runs).toHaveText([/owls.*Completed.*\$0\.009.*Imported/])

  await (await menuItem(runs.first(), 'Compare with…')).click()
  await page.getByRole('combobox', { name: 'Runs shown' }).click()
  await page.getByRole('option', { name: 'This team’s runs' }).click()
  await runs.filter({ hasText: 'bats' }).click()
  const dialog = page.getByRole('dialog', { name: 'Compare runs' })
  await expect(dialog.getByRole('region', { name: 'Answers' }).locator('del').last()).toContainText('owls')
  await expect(dialog.getByRole('row', { name: /^Whole run/ })).toContainText(/\+600.*\+\$0\.003/)
  await expect(dialog.getByRole('row', { name: /Checker.*only in B/ })).toBeVisible()
  await expectAccessible(page)

  await button(dialog.getByRole('region', { name: 'Run A' }), 'Replay').click()
  await expect(page.getByRole('table', { name: 'Costs up to this moment' })).toContainText('$0.009')
  await showTab(page, 'Wire')
  await expect(envelopes(page).first()).toContainText('owls')
  expect(server.requests).toHaveLength(7)
})
