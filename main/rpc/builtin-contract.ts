export const builtinContract = {}
