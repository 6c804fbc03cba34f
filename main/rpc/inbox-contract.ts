export const inboxContract = {}
