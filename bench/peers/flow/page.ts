// Stock React Flow: a tree of as many nodes as the address asks for, with edges that are animated or still.
import '@xyflow/react/dist/style.css'
import { Background, ReactFlow } from '@xyflow/react'
import { createElement } from 'react'
import { createRoot } from 'react-dom/client'

const [count, motion] = location.hash.slice(1).split('/')
const animated = motion === 'animated'
const nodes = Array.from({ length: Number(count) }, (_, n) => ({
  id: `n${n}`,
  data: { label: `Agent ${n}` },
  position: { x: (n % 14) * 200, y: Math.floor(n / 14) * 110 },
}))
const edges = nodes.slice(1).map(({ id }, n) => ({ id, source: `n${Math.floor(n / 10)}`, target: id, animated }))
const props = { defaultNodes: nodes, defaultEdges: edges, fitView: true, minZoom: 0.05 }
createRoot(document.getElementById('root')).render(createElement(ReactFlow, props, createElement(Background)))
