import type { NewRun } from './runs/run.js';

export type RunKey = Pick<NewRun, 'saga' | 'correlationId'>;

/** What the host asks of Temporal. */
export interface Workflows {
  /** Does nothing if one is running. */
  start(run: NewRun): Promise<void>;
  /** Makes the workflow read its row. Resolves to false if there is none to wake. */
  wake(run: RunKey): Promise<boolean>;
  /** Those of `runs` that have no running workflow. */
  missing<Key extends RunKey>(runs: Key[]): Promise<Key[]>;
}
