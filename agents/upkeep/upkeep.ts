export class Upkeep {
  constructor(_parts: object) {}
}
