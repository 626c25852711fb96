import { chainOf, type Chain, type ReadEntry } from '@countersign/audit';
import type { Caller } from '@countersign/auth';
import { maySee } from '../access.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';
import { loadInstance } from '../storage/instance-row.js';
import { refusalsOf } from './attempts.js';

export interface Trail {
  /** Whether each entry follows from the one before, and the last is the one that the instance remembers. */
  whole: boolean;
  entries: ReadEntry[];
  refusedAttempts: { at: Date; actor: string; attempt: string; refusal: string }[];
}

const MAX_REFUSALS_SHOWN = 1_000;

export function readTrail({ db, audit }: EngineContext, caller: Caller, instanceId: string): Promise<Trail> {
  return db.snapshot(async (tx) => {
    const instance = await loadInstance(tx, 'read', 'instance', instanceId);
    if (!instance || !maySee(caller, instance)) throw notFound('process instance', instanceId);
    const [{ entries, breaks }, refusals] = await Promise.all([
      audit.chain(instance.id, tx),
      audit.chain(chainOf(refusalsOf(instance.id)), tx),
    ]);
    return {
      whole: breaks.length === 0 && entries.at(-1)?.hash === instance.auditHash.toString('hex'),
      entries,
      refusedAttempts: attemptsIn(refusals),
    };
  });
}

function attemptsIn({ entries }: Chain): Trail['refusedAttempts'] {
  return entries
    .slice(-MAX_REFUSALS_SHOWN)
    .reverse()
    .map(({ at, actor, events: [event] }) => ({
      at,
      actor: actor ?? '',
      attempt: String(event?.attempt),
      refusal: String(event?.refusal),
    }));
}
