import { CircleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { messageOf } from '../../agents/domain/refusal.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'

/** Keeps a bug in one panel from blanking the window, and with it the Stop button. */
export class Boundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state: { message: string | null } = { message: null }

  static getDerivedStateFromError(error: unknown) {
    return { message: messageOf(error) }
  }

  override render() {
    if (this.state.message === null) return this.props.children
    const retry = <Button onClick={() => this.setState({ message: null })}>Try again</Button>
    return (
      <EmptyState icon={CircleAlert} title="This part of the window could not be drawn" action={retry}>
        {this.state.message}
      </EmptyState>
    )
  }
}
