export const pricesContract = {}
