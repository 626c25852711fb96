import type { Caller } from '@countersign/auth';
import { parseOrRefuse } from '@countersign/runtime';
import type { Run, Sagas } from '@countersign/saga-host';
import { z } from 'zod';
import { followUpView, type FollowUpView } from './follow-up-view.js';
import type { FollowUp, FollowUpKind } from './follow-up.js';

const anObject = z.looseObject({ correlationId: z.unknown().optional() });

/** Returns and releases, in the shape that their callers know. */
export class FollowUps {
  constructor(private readonly sagas: Sagas) {}

  /** Answers once its approvers have been asked, or it has been refused. Safe to repeat. */
  async initiate(kind: FollowUpKind, caller: Caller, sent: unknown): Promise<FollowUpView> {
    const { correlationId, ...request } = parseOrRefuse(anObject, sent);
    const { run, replayed } = await this.sagas.start(kind, caller, { correlationId }, request);
    return { ...followUpView(run as Run<FollowUp>), replayed: replayed || undefined };
  }

  async read(kind: FollowUpKind, caller: Caller, correlationId: string): Promise<FollowUpView> {
    return followUpView((await this.sagas.read(kind, caller, correlationId)) as Run<FollowUp>);
  }

  async cancel(kind: FollowUpKind, caller: Caller, correlationId: string): Promise<FollowUpView> {
    return followUpView((await this.sagas.cancel(kind, caller, correlationId)) as Run<FollowUp>);
  }
}
