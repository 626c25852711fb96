import { log } from './log.js';

/** Registers something to stop. The last registered stops first. */
export type OnStop = (stop: () => Promise<unknown>) => void;

const DRAIN_LIMIT_MS = 20_000;

/** The life of a service's process: start, then drain and exit on SIGINT or SIGTERM. */
export async function runService(name: string, start: (onStop: OnStop) => Promise<void>): Promise<void> {
  const stops: (() => Promise<unknown>)[] = [];
  const signalled = new Promise<void>((resolve) => {
    process.on('SIGINT', resolve).on('SIGTERM', resolve);
  });
  process.on('uncaughtException', (err) => {
    log.fatal({ err }, `${name} crashed`);
    process.exit(1);
  });
  void signalled.then(() =>
    setTimeout(() => {
      log.error(`${name} did not drain within ${DRAIN_LIMIT_MS} ms`);
      process.exit(1);
    }, DRAIN_LIMIT_MS),
  );

  try {
    await start((stop) => stops.unshift(stop));
  } catch (err) {
    log.fatal({ err }, `${name} could not start`);
    process.exit(1);
  }
  log.info(`${name} started`);

  await signalled;
  for (const stop of stops) {
    await stop().catch((err: unknown) => log.error({ err }, `a part of ${name} did not stop cleanly`));
  }
  process.exit(0);
}
