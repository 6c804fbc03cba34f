export const LEANER_WRITES = `
  drop index journal_by_request;
`
