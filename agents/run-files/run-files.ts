export class RunFiles {
  constructor(_parts: object) {}
}
