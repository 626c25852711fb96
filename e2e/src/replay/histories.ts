import { hash } from 'node:crypto';
import { mkdir, readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { packageRoot } from '@countersign/runtime';
import { Client, Connection } from '@temporalio/client';
import { historyFromJSON, historyToJSON } from '@temporalio/common/proto-utils';

type History = ReturnType<typeof historyFromJSON>;

export interface StoredHistory {
  name: string;
  workflowId: string;
  history: History;
}

const FOLDER = join(packageRoot(), 'e2e/src/replay/histories');
/** Where they say which machine and folder ran them. */
const TELLTALES = ['identity', 'stackTrace'];

/** If asked to, keeps one history for each path that this server's workflows took, unless that path is stored already. */
export async function recordHistories(address: string): Promise<void> {
  if (!process.env.COUNTERSIGN_TEST_RECORD_HISTORIES) return;
  const temporal = new Client({ connection: await Connection.connect({ address }) });
  await mkdir(FOLDER, { recursive: true });
  const stored = new Set(await readdir(FOLDER));
  for await (const { workflowId, runId, type } of temporal.workflow.list()) {
    const history = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    const name = `${type}-${hash('sha256', [...new Set(movesOf(history))].join()).slice(0, 8)}.json.gz`;
    if (stored.has(name)) continue;
    stored.add(name);
    const events: unknown = JSON.parse(historyToJSON(history), (key, value: unknown) =>
      TELLTALES.includes(key)
        ? undefined
        : typeof value === 'string'
          ? value.replace(/^\d+@[\w.-]+/, 'worker')
          : value,
    );
    await writeFile(join(FOLDER, name), gzipSync(JSON.stringify({ workflowId, history: events })));
  }
  await temporal.connection.close();
}

export async function readHistories(): Promise<StoredHistory[]> {
  const read = async (name: string) => {
    const text = gunzipSync(await readFile(join(FOLDER, name))).toString();
    const { workflowId, history } = JSON.parse(text) as { workflowId: string; history: unknown };
    return { name, workflowId, history: historyFromJSON(history) };
  };
  return Promise.all((await readdir(FOLDER)).map(read));
}

/** The activities that it ran, and whatever else steered it. */
export function movesOf({ events }: History): string[] {
  return (events ?? []).flatMap((event) => {
    const details = event.markerRecordedEventAttributes?.details;
    const [local, result] = ['data', 'result'].map((part) =>
      Buffer.from(details?.[part]?.payloads?.[0]?.data ?? []).toString(),
    );
    const names = [...`${local ?? ''}${result ?? ''}`.matchAll(/"(?:activity_type|step)":"(\w+)"/g)].map(
      ([, name = '']) => name,
    );
    const scheduled = event.activityTaskScheduledEventAttributes?.activityType?.name;
    return [
      ...names,
      ...(scheduled ? [scheduled, 'an ordinary activity'] : []),
      ...(event.workflowExecutionCancelRequestedEventAttributes ? ['a cancel'] : []),
      ...(event.workflowExecutionCompletedEventAttributes ? ['an ending'] : []),
    ];
  });
}
