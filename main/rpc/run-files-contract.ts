export const runFilesContract = {}
