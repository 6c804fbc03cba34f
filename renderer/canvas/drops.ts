import type { DragEvent, MouseEvent } from 'react'
import { create } from 'zustand'
import { findTemplate, TEMPLATE_DRAG } from '../palette/templates.ts'
import type { Point } from '../team/agent-edits.ts'
import { useTeam } from '../team/team-store.ts'
import { offerTool, TOOL_DRAG, toolOffers } from '../tools/tool-commands.ts'
import { showNotice } from '../ui/toast.tsx'

/** While a tool is dragged across the canvas. `over` is the agent under it. */
export const useToolDrag = create<{ active: boolean; over?: string }>(() => ({ active: false }))

const endDrag = () => useToolDrag.setState({ active: false, over: undefined })

export function agentAt(element: EventTarget | null): string | undefined {
  return element instanceof Element ? element.closest<HTMLElement>('.react-flow__node-agent')?.dataset.id : undefined
}

/** The canvas's handlers for what comes from the palette: an agent lands anywhere, a tool on an agent. */
export function dropHandlers(placeAt: (event: MouseEvent) => Point) {
  return {
    onDragOver(event: DragEvent) {
      const { types } = event.dataTransfer
      if (types.includes(TOOL_DRAG)) useToolDrag.setState({ active: true, over: agentAt(event.target) })
      if (types.includes(TOOL_DRAG) || types.includes(TEMPLATE_DRAG)) event.preventDefault()
    },
    onDragLeave({ currentTarget, relatedTarget }: DragEvent) {
      if (!(relatedTarget instanceof Node && currentTarget.contains(relatedTarget))) endDrag()
    },
    onDrop(event: DragEvent<HTMLElement>) {
      endDrag()
      const template = findTemplate(event.dataTransfer.getData(TEMPLATE_DRAG))
      const offer = toolOffers(useTeam.getState().doc?.tools).find(
        ({ key }) => key === event.dataTransfer.getData(TOOL_DRAG),
      )
      if (template || offer) event.currentTarget.focus()
      template?.add(placeAt(event))
      if (!offer) return
      const agentId = agentAt(event.target)
      if (agentId) offerTool(offer, agentId)
      else showNotice('Drop a tool on the agent that is to use it.')
    },
  }
}
