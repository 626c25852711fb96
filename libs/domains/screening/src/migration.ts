import { SqlMigration } from '@countersign/database';

export class Screening1798761600004 extends SqlMigration {
  readonly name = 'Screening1798761600004';
  protected readonly sql = `
    -- Every version is kept, so that a past verdict can be explained.
    CREATE TABLE watchlist (
      source text COLLATE "C",
      version integer,
      state text NOT NULL CHECK (state IN ('in-force', 'waiting', 'replaced', 'refused', 'overtaken')),
      digest text NOT NULL,
      -- Each entry's id, with its version.
      members jsonb NOT NULL,
      entries integer NOT NULL,
      -- The version that was in force when this one was loaded, and how the two differ.
      base_version integer,
      difference jsonb NOT NULL,
      held_because text,
      published_on text,
      loaded_by text NOT NULL,
      loaded_at timestamptz NOT NULL,
      confirmed_at timestamptz NOT NULL,
      decided_by text,
      decided_at timestamptz,
      reason text,
      PRIMARY KEY (source, version)
    );
    CREATE UNIQUE INDEX current_watchlists ON watchlist (state, source) WHERE state IN ('in-force', 'waiting');

    -- An entry's version is the digest of its content, so a daily import stores only what has changed.
    CREATE TABLE watchlist_entry (
      entry_version text COLLATE "C" PRIMARY KEY,
      entry jsonb NOT NULL
    );

    -- One row holds all of a payment's rounds, so that closing it and screening it contend for the same lock.
    CREATE TABLE assessment (
      correlation_id text COLLATE "C" PRIMARY KEY,
      closed_at timestamptz,
      rounds jsonb NOT NULL
    );

    CREATE TABLE clearance (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      -- The digest of all that a later match must have in common with the cleared one.
      scope text COLLATE "C" NOT NULL,
      customer text COLLATE "C" NOT NULL,
      -- The counterparty, the screened text and the entry, for people to read.
      subject jsonb NOT NULL,
      correlation_id text COLLATE "C" NOT NULL,
      approved_by text[] NOT NULL,
      created_at timestamptz NOT NULL,
      expires_at timestamptz NOT NULL,
      revoked_by text,
      revoked_at timestamptz,
      reason text,
      UNIQUE (scope, correlation_id)
    );
    CREATE INDEX customers_clearances ON clearance (customer, id);

    CREATE TABLE clearance_use (
      clearance_id bigint REFERENCES clearance,
      id bigint GENERATED ALWAYS AS IDENTITY,
      correlation_id text NOT NULL,
      round integer NOT NULL,
      used_at timestamptz NOT NULL,
      PRIMARY KEY (clearance_id, id)
    );
  `;
}
