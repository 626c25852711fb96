import type { CountersignClient } from '@countersign/client';
import { taskQueueOf, type Plan } from '@countersign/saga';
import {
  DefaultLogger,
  NativeConnection,
  Runtime,
  Worker,
  type NativeConnectionOptions,
} from '@temporalio/worker';
import { z } from 'zod';
import { withDiscreetFailures } from './discreet-failures.js';
import type { SagaSpec } from './saga-spec.js';
import { shareTracing } from './share-tracing.js';
import { stepActivities } from './step-activities.js';

export interface SagaWorkerOptions {
  /** Signed in with the role `saga-workers`. */
  client: CountersignClient;
  temporal: NativeConnectionOptions & { namespace?: string };
}

export interface SagaWorker {
  /** Settles when the worker has stopped: on SIGINT, SIGTERM or `stop`, or with the error that ended it. With no steps, at once. */
  stopped: Promise<void>;
  stop(): Promise<void>;
}

const THREE_DAYS_MS = 3 * 86_400_000;

/** Declares a saga to Countersign, which runs its workflow, and serves its steps from this process. */
export async function serveSaga<Input>(
  spec: SagaSpec<Input>,
  { client, temporal }: SagaWorkerOptions,
): Promise<SagaWorker> {
  const { name, startableBy, steps } = spec;
  const plan: Plan = steps.map((item) =>
    'step' in item ? { step: item.step } : { people: 1, deadlineMs: THREE_DAYS_MS, ...item },
  );
  await client.declareSaga({
    name,
    plan,
    startableBy,
    inputSchema: z.toJSONSchema(spec.input, { io: 'input', override: dropPatterns }),
  });

  const activities = stepActivities(spec, client);
  if (Object.keys(activities).length === 0)
    return { stopped: Promise.resolve(), stop: () => Promise.resolve() };

  quietenTemporal();
  const stopTracing = await shareTracing();
  const connection = await NativeConnection.connect(temporal);
  const worker = await Worker.create({
    connection,
    namespace: temporal.namespace,
    taskQueue: taskQueueOf(name),
    activities: withDiscreetFailures(activities),
  });
  const stopped = worker.run().finally(() => Promise.all([connection.close(), stopTracing()]));
  return {
    stopped,
    stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      return stopped;
    },
  };
}

/** JSON Schema cannot carry a pattern's flags, so the host would refuse input that the pattern accepts. */
function dropPatterns({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  delete jsonSchema.pattern;
  for (const part of jsonSchema.allOf ?? []) delete part.pattern;
}

function quietenTemporal(): void {
  try {
    const logging = { filter: { core: 'ERROR', other: 'ERROR' } } as const;
    Runtime.install({ logger: new DefaultLogger('WARN'), telemetryOptions: { logging } });
  } catch {
    // The program has set Temporal up itself, and its choice stands.
  }
}
