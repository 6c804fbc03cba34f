export const FORKS = `
  alter table runs add column forked_from text;
  alter table runs add column imported_at integer;
  alter table tasks add column inherits text not null default '[]';
`
