export const FORKS_AND_UPKEEP = `
  alter table runs add column forked_from text;
  alter table runs add column imported_at integer;
  alter table tasks add column inherits text not null default '[]';

  create table team_history (
    id integer primary key autoincrement,
    path text not null,
    began_at integer not null,
    at integer not null,
    cause text not null,
    lasting integer not null default 0,
    secrets_left_out integer not null,
    changes text not null,
    doc text not null,
    text text not null
  ) strict;
  create index team_history_by_path on team_history (path, id, lasting);

  alter table runs add column pruned_at integer;
  create index transcripts_by_base on transcripts (base_id) where base_id is not null;
  create table loose_files (hash text primary key) strict, without rowid;

  drop index journal_by_request;
`
