/** Long enough for a save dialog to be answered. */
const KEEP_FILE_MS = 10 * 60_000

/** Electron asks where to save it; a browser does as it does with any download. */
export function saveFile(name: string, ...contents: BlobPart[]): void {
  // With its own type, the address of an HTML file could be opened as a page of this origin.
  const href = URL.createObjectURL(new Blob(contents, { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS)
}
