import { SqlMigration } from '@countersign/database';

export class Screening1798761600004 extends SqlMigration {
  readonly name = 'Screening1798761600004';
  protected readonly sql = `
    -- Every version is kept, so that a past verdict can be explained. A source's highest is in force.
    CREATE TABLE watchlist (
      source text COLLATE "C",
      version integer,
      digest text NOT NULL,
      entries jsonb NOT NULL,
      loaded_by text NOT NULL,
      loaded_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (source, version)
    );

    -- One row holds all of a payment's rounds, so that closing it and screening it contend for the same lock.
    CREATE TABLE assessment (
      correlation_id text COLLATE "C" PRIMARY KEY,
      closed boolean NOT NULL,
      rounds jsonb NOT NULL
    );
  `;
}
