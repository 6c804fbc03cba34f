import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import GithubSlugger from 'github-slugger'
import { expect, test } from 'vitest'
import { PACKAGE_ROOT } from '../../main/paths.ts'
import { pages } from './manual.ts'

const { scripts } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'))
const SOURCE_PATH = /^(agents|main|preload|renderer|resources|scripts|tests|bench|\.ci)\/[\w./-]*$/

function anchorsOf(path) {
  const slugger = new GithubSlugger()
  const headings = pages.find((page) => page.path === path)?.all('heading') ?? []
  return headings.map(({ text }) => slugger.slug(text))
}

function linksOf(page) {
  return [...page.all('link'), ...page.all('image')]
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [file, anchor] = href.split('#')
      return { href, anchor, path: file ? resolve(dirname(page.path), file) : page.path }
    })
}

test.for(pages)('the links, paths and npm scripts in $name exist', (page) => {
  const code = [...page.all('codespan'), ...page.blocks].map(({ text }) => text)
  expect([
    ...linksOf(page).filter(({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))),
    ...code.filter((text) => SOURCE_PATH.test(text) && !existsSync(join(PACKAGE_ROOT, text))),
    ...(code.join('\n').match(/(?<=npm run )[\w:-]+/g) ?? []).filter((script) => !scripts[script]),
  ]).toEqual([])
})

test('the README leads to every page', () => {
  const linked = linksOf(pages.find(({ name }) => name === 'README.md')).map(({ path }) => path)
  expect(pages.filter(({ path }) => !linked.includes(path)).map(({ name }) => name)).toEqual(['README.md'])
})
