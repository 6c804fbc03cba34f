import { MODEL } from './job.ts'

const LEADS = 19
const WORKERS = 180
const EDGES = 400

/** 200 agents and 400 edges: a manager, its leads, and workers that each serve two or three leads. */
export function busyTeam(baseUrl) {
  const leads = Array.from({ length: LEADS }, (_, n) => ({ id: `lead-${n}`, connections: [] }))
  const workers = Array.from({ length: WORKERS }, (_, n) => ({ id: `worker-${n}` }))
  for (let n = 0; n < EDGES - LEADS; n++) {
    const lead = Math.floor((n * LEADS) / (EDGES - LEADS))
    leads[lead].connections.push(
      workers[(Math.floor((lead * WORKERS) / LEADS) + leads[lead].connections.length) % WORKERS].id,
    )
  }
  const agent = ({ id, ...rest }, role, position) => [
    id,
    { model: 'bench', instructions: `You are a ${role}.`, wallet: { budget: 1000 }, position, ...rest },
  ]
  return {
    models: { bench: { provider: 'openai-compatible', id: MODEL, baseUrl, price: { input: 0.03, output: 0.15 } } },
    limits: { runCost: 40, turns: 100_000, tasks: 100_000, fanOut: LEADS },
    agents: Object.fromEntries([
      agent({ id: 'manager', connections: leads.map(({ id }) => id) }, 'manager', [0, 1260]),
      ...leads.map((lead, n) => agent(lead, 'lead', [500, n * 140])),
      ...workers.map((worker, n) => agent(worker, 'worker', [1000 + (n % 10) * 336, Math.floor(n / 10) * 148])),
    ]),
  }
}
