import styles from './canvas.module.css'

export const KEY_HINTS_ID = 'canvas-key-hints'

/** Shows while the canvas is used from the keyboard, and describes each node and edge to a screen reader. */
export function KeyHints() {
  return (
    <p id={KEY_HINTS_ID} className={`${styles.tip} ${styles.hints}`}>
      <kbd>Arrows</kbd> go, <kbd>Shift+arrows</kbd> move, <kbd>E</kbd> edges, <kbd>A</kbd> add, <kbd>C</kbd> delegate,{' '}
      <kbd>T</kbd> then, <kbd>Enter</kbd> edit, <kbd>F1</kbd> all keys
    </p>
  )
}
