export const toolsContract = {}
