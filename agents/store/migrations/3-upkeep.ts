export const UPKEEP = `
  create table team_history (id integer primary key, path text not null, at integer not null, text text not null) strict;
  create index team_history_by_path on team_history (path, id);
`
