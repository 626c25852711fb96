import { startTracing } from '@countersign/telemetry/start';

let workers = 0;
let started: Promise<void> | undefined;
let stop: (() => Promise<unknown>) | undefined;

/** Exports traces, if the environment asks for that, until the last of a process's workers has called the result. */
export async function shareTracing(): Promise<() => Promise<void>> {
  await (started ??= startTracing('saga-worker', (stopping) => (stop = stopping)));
  workers++;
  return async () => {
    if (--workers > 0) return;
    started = undefined;
    await stop?.();
  };
}
