const nested = (levels) => JSON.parse('['.repeat(levels) + ']'.repeat(levels))

const ACTS = {
  hang: () => new Promise(() => {}),
  spin() {
    for (;;);
  },
  eat() {
    for (const kept = []; ; ) kept.push(Buffer.alloc(50e6, 1))
  },
  deep: () => nested(500),
  wide: () => Array(3e6).fill(0),
  huge: () => 'x'.repeat(40e6),
  crumbs(task) {
    for (;;) task.write('x')
  },
  long(task) {
    for (let left = 100; left > 0; left--) task.write('word '.repeat(20_000))
  },
}

export default ({ what }, task) => ACTS[what](task)
