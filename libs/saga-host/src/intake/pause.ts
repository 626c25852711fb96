import { setTimeout } from 'node:timers/promises';
import { sql, type Queryable } from '@countersign/database';
import { parseOrRefuse, plainText } from '@countersign/runtime';
import { z } from 'zod';
import type { Workflows } from '../workflows.js';

export interface Processing {
  paused: boolean;
  /** Of the last pause or resumption. */
  by?: string;
  at?: string;
  reason?: string;
}

/** How long a process goes on believing that processing is not paused. */
const REMEMBER_MS = 1_000;
/** A resumption wakes whatever waits, so this is only the safety net. */
export const LOOK_AGAIN_WHILE_PAUSED_MS = 3_600_000;

export const pauseRequest = z.strictObject({ reason: plainText(500) });
const read = sql<{ state: Processing }>('SELECT state FROM processing');
const write = sql(`
  WITH changed AS (UPDATE processing SET state = $1 WHERE state -> 'paused' <> $1::jsonb -> 'paused' RETURNING state)
  UPDATE run SET news_at = now() FROM changed WHERE changed.state -> 'paused' = 'false' AND ended_at IS NULL AND NOT in_chunk
    AND (status = 'processing' OR EXISTS (
      SELECT FROM conversation c WHERE c.correlation_id = run.correlation_id AND c.state <> 'open'))`);

/**
 * An operator's switch for every node. While it is on, sagas are accepted but none begins, no file runs another chunk,
 * and none goes on from a review. One that is under way runs to its end or to its review.
 */
export class Pause {
  private seenRunningAt = -Infinity;

  constructor(private readonly db: Queryable) {}

  async state(): Promise<Processing> {
    const [row] = await this.db.query(read);
    return row?.state ?? { paused: false };
  }

  /** Answers once every node knows. */
  async pause(by: string, sent: unknown): Promise<Processing> {
    await this.set({ paused: true, by, ...parseOrRefuse(pauseRequest, sent) });
    await setTimeout(REMEMBER_MS);
    return this.state();
  }

  async resume(by: string): Promise<Processing> {
    await this.set({ paused: false, by });
    return this.state();
  }

  async isOn(): Promise<boolean> {
    const askedAt = performance.now();
    if (askedAt - this.seenRunningAt < REMEMBER_MS) return false;
    const { paused } = await this.state();
    if (!paused) this.seenRunningAt = askedAt;
    return paused;
  }

  /** After a resumption, the sweeper starts what was held back. */
  holdingBack(workflows: Workflows): Workflows {
    return {
      start: async (run) => ((await this.isOn()) ? undefined : workflows.start(run)),
      wake: (run) => workflows.wake(run),
      missing: async (runs) => (runs.length === 0 || (await this.isOn()) ? [] : workflows.missing(runs)),
    };
  }

  private async set(state: Processing): Promise<void> {
    await this.db.query(write, [JSON.stringify({ ...state, at: new Date() })]);
  }
}
