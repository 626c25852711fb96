import type { Database } from '@countersign/database';
import type { HostActivities } from '@countersign/saga';
import type { SeamHandler } from '@countersign/seam';
import { Conversations } from './conversations/conversations.js';
import { Definitions } from './declared/definitions.js';
import type { Backlog } from './intake/backlog.js';
import { LOOK_AGAIN_WHILE_PAUSED_MS, type Pause } from './intake/pause.js';
import { Lifecycle } from './lifecycle.js';
import type { ModelGrants } from './model-grants.js';
import { Reviews } from './reviews.js';
import { LockedRuns } from './runs/locked-runs.js';
import { Members } from './runs/members.js';
import { Runs } from './runs/runs.js';
import type { SagaDefinition } from './saga-definition.js';
import { Sagas } from './sagas.js';
import { Decisions } from './seam/decisions.js';
import { Requests } from './seam/requests.js';
import type { Workflows } from './workflows.js';

export interface HostOptions {
  db: Database;
  /** The sagas whose workflows are in the bundle. */
  builtIn: SagaDefinition[];
  workflows: (describe: Definitions['ofRun']) => Workflows;
  modelGrants: ModelGrants;
  clock?: () => Date;
  /** Without these, it accepts any number of sagas, and cannot be paused. */
  backlog?: Backlog;
  pause?: Pause;
}

/** The saga side's own state, with its three ways in: callers, workflows and the seam. */
export class SagaHost {
  readonly runs: Runs;
  readonly members: Members;
  readonly conversations: Conversations;
  readonly definitions: Definitions;
  readonly workflows: Workflows;
  readonly sagas: Sagas;
  readonly activities: HostActivities;
  readonly seamHandler: SeamHandler;
  readonly pause: Pause | undefined;

  constructor({
    db,
    builtIn,
    workflows: connect,
    modelGrants,
    clock = () => new Date(),
    backlog,
    pause,
  }: HostOptions) {
    this.pause = pause;
    const runs = (this.runs = new Runs(db));
    this.members = new Members(db, runs);
    const conversations = (this.conversations = new Conversations(db, clock));
    const definitions = (this.definitions = new Definitions(db, builtIn));
    const connected = connect((run) => definitions.ofRun(run));
    const workflows = (this.workflows = pause?.holdingBack(connected) ?? connected);
    const lockedRuns = new LockedRuns(db, conversations);
    const lifecycle = new Lifecycle(lockedRuns, runs, conversations);
    const reviews = new Reviews(lockedRuns, runs, conversations, definitions, clock);
    const decisions = new Decisions(db, lockedRuns, runs, conversations);
    const requests = new Requests(db, runs, definitions, modelGrants, clock);
    this.sagas = new Sagas(runs, lifecycle, definitions, workflows, clock, backlog);

    this.activities = {
      async checkReview({ correlationId, review, round }) {
        const state = await reviews.check(correlationId, review, round);
        return 'outcome' in state && (await pause?.isOn())
          ? { lookAgainInMs: LOOK_AGAIN_WHILE_PAUSED_MS }
          : state;
      },
      raiseRepairTask: ({ correlationId, step, sinceMs }) =>
        reviews.raiseRepair(correlationId, step, new Date(sinceMs)),
      beginUnwinding: ({ correlationId, cause }) => lifecycle.beginUnwinding(correlationId, cause),
      claimEnding: ({ correlationId, ending }) => lifecycle.claimEnding(correlationId, ending),
      recordEnding: ({ correlationId, ending }) => lifecycle.end(correlationId, ending),
      recordCancel: ({ correlationId }) => lifecycle.requestCancel(correlationId, 'Temporal'),
    };

    this.seamHandler = {
      async apply(tx, { body, ...key }) {
        if (body.$case === 'processDecided') await decisions.apply(tx, key, body.value);
        if (body.$case === 'sagaRequested') await requests.apply(tx, key, body.value);
      },
      async afterCommit({ correlationId, body }) {
        const run = await runs.find(correlationId);
        if (!run || run.endedAt) return;
        if (body.$case === 'sagaRequested' || !(await workflows.wake(run))) await workflows.start(run);
      },
    };
  }
}
