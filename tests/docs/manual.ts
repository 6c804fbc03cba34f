import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { marked } from 'marked'
import { PACKAGE_ROOT } from '../../main/paths.ts'

function readPage(name) {
  const path = join(PACKAGE_ROOT, name)
  const tokens = []
  marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => void tokens.push(token))
  const all = (type) => tokens.filter((token) => token.type === type)
  const blocks = all('code').map(({ lang = '', text }) => {
    const [language, label] = lang.split(' ')
    return { language, label, text }
  })
  return { name, path, all, blocks }
}

/** CONTRIBUTING.md says what the labels of code blocks mean. */
export const pages = globSync(['*.md', 'docs/*.md'], { cwd: PACKAGE_ROOT }).map(readPage)
