const COSTS = 'cost_nano estimated unknown'
const RANKS = 'calls input cached output cost_nano paid_nano earned_nano'
const ALL_FIGURES = `${RANKS} estimated unknown saved_nano tasks written long_written reasoning first_id last_id`

/** A table of sums of entries: see agents/ledger/rollups.ts. */
function rollup(table: string, keys: string, figures: string): string {
  const typed = (names: string, type: string) => names.split(' ').map((name) => `${name} ${type} not null`)
  const columns = [...typed(keys, 'text'), ...typed(figures, 'integer')]
  return `create table ${table} (${columns}, primary key (${keys.split(' ')})) strict, without rowid;`
}

export const FIRST = `
  create table journal (
    seq integer primary key autoincrement,
    at integer not null,
    run_id text not null,
    task_id text not null,
    fact text not null,
    envelope text,
    carriage text,
    step_key text,
    body text
  ) strict;
  create index journal_by_run on journal (run_id);
  create index journal_by_request on journal (envelope ->> 'requestSeq') where envelope is not null;
  create unique index journal_steps on journal (task_id, step_key) where step_key is not null;

  create table team_versions (hash text primary key, team_id text not null, path text not null, team text not null) strict;

  create table runs (
    id text primary key,
    team_id text not null,
    team_hash text not null,
    root_task_id text not null,
    context_id text not null,
    agent text not null,
    caller text not null,
    prompt text not null,
    state text not null,
    cap_nano integer not null,
    owner text,
    worked_ms integer not null default 0,
    started_at integer not null,
    ended_at integer
  ) strict;
  create index runs_by_team on runs (team_id, id);
  create index runs_waiting on runs (id) where state in ('input-required', 'auth-required', 'interrupted');
  create index runs_interrupted on runs (started_at) where state = 'interrupted';
  create index runs_open_calls on runs (team_id) where caller glob 'caller:*' and ended_at is null;
  create index runs_owned on runs (owner) where owner is not null;

  create table tasks (
    id text primary key,
    run_id text not null,
    parent_id text,
    step_key text,
    team_id text not null,
    caller text not null,
    agent text not null,
    context_id text not null,
    via text not null,
    senders text not null,
    above text not null,
    lineage text not null,
    depth integer not null,
    state text not null,
    status_text text,
    wait text,
    wait_key text,
    signal text,
    answerable text,
    outside integer not null,
    rpc_id text not null,
    rpc_seq integer not null,
    opened_seq integer not null,
    changed_seq integer not null,
    changed_at integer not null,
    artifacts text not null,
    message text not null
  ) strict;
  create index tasks_by_run on tasks (run_id, parent_id, step_key);
  create index tasks_by_context on tasks (context_id, opened_seq);
  create index tasks_waiting on tasks ((caller glob 'caller:*' and wait ->> 'kind' = 'question'), changed_at)
    where wait != 'null';
  create index tasks_signalled on tasks (run_id) where signal is not null;

  create index tasks_of_callers on tasks (caller, team_id, agent, changed_at) where parent_id is null and outside;

  create table callers (
    name text primary key,
    token_hash text unique,
    agents text not null,
    rate real,
    daily_budget_nano integer not null,
    admin integer not null,
    created_at integer not null,
    revoked_at integer
  ) strict;
  create table received (fingerprint text primary key, task_id text not null) strict, without rowid;
  create table history (task_id text not null, message text not null) strict;
  create index history_by_task on history (task_id);
  create table webhooks (
    task_id text not null,
    id text not null,
    config text not null,
    form text not null,
    sent_seq integer not null,
    done integer not null default 0,
    primary key (task_id, id)
  ) strict;
  create index webhooks_open on webhooks (task_id) where not done;
  create table directory (url text primary key, entry text not null) strict;

  create table holds (
    id integer primary key autoincrement,
    kind text not null,
    run_id text not null,
    task_id text not null,
    wallet text not null,
    caller text not null,
    amount_nano integer not null check (amount_nano >= 0),
    purpose text not null
  ) strict;
  create index holds_by_wallet on holds (kind, wallet);
  create unique index holds_of_fees on holds (task_id) where kind = 'fee';

  create table entries (
    id integer primary key,
    at integer not null,
    day text not null,
    kind text not null check (kind in ('receipt', 'correction', 'fee', 'top-up', 'transfer', 'claim', 'skill')),
    team_id text not null,
    agent text not null,
    owner text not null,
    amount_nano integer not null,
    run_id text,
    task_id text,
    caller text,
    asked_by text,
    earner text,
    earner_owner text,
    corrects integer,
    model text,
    basis text,
    held_nano integer not null default 0,
    input_tokens integer not null default 0,
    cached_input_tokens integer not null default 0,
    cache_write_tokens integer not null default 0,
    output_tokens integer not null default 0,
    reasoning_tokens integer not null default 0,
    long_write_tokens integer not null default 0,
    estimated_calls integer not null default 0,
    unknown_calls integer not null default 0,
    cache_saved_nano integer not null default 0,
    lineage text,
    transcript_id integer,
    price_source text,
    rates text,
    raw_usage text
  ) strict;
  create index entries_by_run on entries (run_id);
  create index entries_correcting on entries (id) where kind = 'correction';
  create index entries_corrected on entries (corrects) where corrects is not null;
  create trigger entries_never_change before update on entries begin select raise(abort, 'entries never change'); end;
  create trigger entries_never_go before delete on entries begin select raise(abort, 'entries never change'); end;

  ${rollup('sums_by_caller', 'day team caller claim', COSTS)}
  ${rollup('sums_by_asker', 'day team asker claim', COSTS)}
  ${rollup('sums_by_agent', 'day team agent model owner lineage other_owner claim band', ALL_FIGURES)}
  ${rollup('sums_by_day', 'day team agent model owner caller asker lineage other_owner claim band', ALL_FIGURES)}
  ${rollup('sums_by_month', 'month team agent model owner caller asker lineage other_owner claim band', ALL_FIGURES)}
  ${rollup('sums_by_run', 'run day team caller', RANKS)}
  ${rollup('sums_in_run', 'team run agent model owner asker day caller', RANKS)}

  create table transcripts (
    id integer primary key,
    base_id integer,
    head integer not null,
    tail integer not null,
    middle text not null,
    reply text
  ) strict;

  create table balances (
    account text not null,
    day text not null,
    spent_nano integer not null,
    added_nano integer not null,
    primary key (account, day)
  ) strict, without rowid;

  create table files (hash text primary key, bytes blob not null) strict;
  create table settings (key text primary key, value text not null) strict;
  create table secrets (origin text primary key, sealed blob not null) strict;
  create table team_files (path text primary key, name text not null, opened_at integer not null) strict;
  create table consents (path text not null, item text not null, primary key (path, item)) strict;
`
