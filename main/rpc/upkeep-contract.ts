export const upkeepContract = {}
