import { defineSearchAttributeKey } from '@temporalio/common';
import {
  CancellationScope,
  condition,
  continueAsNew,
  defineSignal,
  executeChild,
  proxyActivities,
  setCurrentDetails,
  setHandler,
  sleep,
  upsertSearchAttributes,
  workflowInfo,
} from '@temporalio/workflow';
import {
  HEARTBEAT_MS,
  chunkWorkflowId,
  type BatchActivities,
  type ChunkKey,
  type ChunkTold,
} from './batch.js';
import type { Ending, HostActivities } from './host-activities.js';
import { SEARCH_ATTRIBUTES, WAKE_SIGNAL } from './names.js';
import type { SagaStart } from './saga-start.js';
import { remindWhileStuck } from './stuck.js';
import { STATUS, STEP } from './temporal-runtime.js';

export type ChunkStart = ChunkKey & Pick<SagaStart, 'stuckAfterMs'>;

/** One is in the database while another is in the worker. */
const CHUNKS_AT_ONCE = 2;
const LONGEST_WAIT_MS = 12 * 3_600_000;

// A member of a batch waits out an outage, so there is no last attempt.
const retry = { initialInterval: '200ms', maximumInterval: '10s' } as const;
const LONG = { startToCloseTimeout: '1h', heartbeatTimeout: 5 * HEARTBEAT_MS, retry } as const;
const SHORT = { startToCloseTimeout: '10s', retry } as const;
const activity = (summary: string, options: typeof LONG | typeof SHORT) =>
  proxyActivities<BatchActivities & HostActivities>({ ...options, summary });

const { admitMembers } = activity('Check each member, and give it its row', LONG);
const { runChunk } = activity('Take the members through each step together; the result lists them', LONG);
const { cancelMembers } = activity('Store the cancel', LONG);
const { findDueChunks } = activity('Find the chunks that are due', SHORT);
const { raiseRepairTask } = activity('Ask an operator for help', SHORT);
const { recordEnding } = activity('Record the ending', SHORT);

const CORRELATION_ID = defineSearchAttributeKey(SEARCH_ATTRIBUTES.correlationId, 'KEYWORD');

/** The body of a batch's workflow. It remembers nothing: the rows say which chunks are left. */
export function runBatch(start: SagaStart): Promise<Ending> {
  const { correlationId, stuckAfterMs } = start;
  let woken = false;
  setHandler(defineSignal(WAKE_SIGNAL), () => void (woken = true));
  const cancel = async () => {
    await cancelMembers({ correlationId });
    woken = true;
  };

  return storingCancels(cancel, async () => {
    showStep('admitMembers');
    setCurrentDetails('Checking each member, and giving it its row');
    await insist(admitMembers({ correlationId }), 'admitMembers', start);
    for (;;) {
      woken = false;
      const next = await findDueChunks({ correlationId });
      if ('ending' in next) {
        const ending = await recordEnding({ correlationId, ending: next.ending });
        showEnding(ending.status);
        setCurrentDetails(`Ended: ${ending.status}`);
        return ending;
      }
      if ('chunks' in next) {
        showStep('runChunk');
        await runChunks(next.chunks.map((chunk) => ({ correlationId, chunk, stuckAfterMs })));
      } else {
        const summary = 'Wait for the next execution date';
        showStep('scheduled');
        setCurrentDetails(summary);
        await condition(() => woken, Math.min(next.lookAgainInMs, LONGEST_WAIT_MS), { summary });
      }
      if (workflowInfo().continueAsNewSuggested) await continueAsNew(start);
    }
  });
}

/** The body of a chunk's workflow. */
export function runOneChunk(start: ChunkStart): Promise<ChunkTold> {
  const { correlationId, chunk } = start;
  return storingCancels(
    () => cancelMembers({ correlationId, chunk }),
    async () => {
      const told = await insist(runChunk({ correlationId, chunk }), 'runChunk', start);
      showEnding('processed');
      return told;
    },
  );
}

async function runChunks(chunks: ChunkStart[]): Promise<void> {
  const queue = chunks.values();
  const inTurn = async () => {
    for (const start of queue) {
      setCurrentDetails(`Running chunk ${start.chunk}`);
      await executeChild('chunk', {
        workflowId: chunkWorkflowId(workflowInfo().workflowType, start.correlationId, start.chunk),
        args: [start],
        staticSummary: `Chunk ${start.chunk} of a file`,
        typedSearchAttributes: [
          { key: CORRELATION_ID, value: start.correlationId },
          { key: STATUS, value: 'processing' },
          { key: STEP, value: 'runChunk' },
        ],
        // One that was terminated is still due, and is run again.
      }).catch(() => sleep('1s'));
    }
  };
  await Promise.all(Array.from({ length: CHUNKS_AT_ONCE }, inTurn));
}

function showStep(step: string): void {
  upsertSearchAttributes([{ key: STEP, value: step }]);
}

function showEnding(status: string): void {
  upsertSearchAttributes([
    { key: STATUS, value: status },
    { key: STEP, value: null },
  ]);
}

async function insist<Result>(
  work: Promise<Result>,
  step: string,
  { correlationId, stuckAfterMs }: Pick<SagaStart, 'correlationId' | 'stuckAfterMs'>,
): Promise<Result> {
  await remindWhileStuck(work, stuckAfterMs, (sinceMs) => raiseRepairTask({ correlationId, step, sinceMs }));
  return work;
}

/** Temporal's cancellation interrupts nothing. It is stored, like any other cancel. */
function storingCancels<Result>(store: () => Promise<void>, body: () => Promise<Result>): Promise<Result> {
  const { cancelRequested } = CancellationScope.current();
  return CancellationScope.nonCancellable(async () => {
    let stored: Promise<void> | undefined;
    cancelRequested.catch(() => (stored = store()));
    const result = await body();
    await stored;
    return result;
  });
}
