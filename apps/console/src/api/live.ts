import { useDocumentVisibility } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { useProcessApi } from './process-api.js';

/** Spread into a query of the task service, to have it read again whenever something changes there. */
export const LIVE = { meta: { live: true } };

const RECONNECT_MS = 2_000;
/** The service speaks at least every 20 seconds. */
const DEAD_AFTER_MS = 45_000;

/** Keeps the `LIVE` queries fresh. A hidden tab hangs up, since a browser opens only six connections to one host. */
export function useLiveChanges(): void {
  const api = useProcessApi();
  const queries = useQueryClient();
  const visible = useDocumentVisibility() === 'visible';
  const connect = useEffectEvent((signal: AbortSignal) => api.send('GET', 'changes', { signal }));

  useEffect(() => {
    if (!visible) return;
    const left = new AbortController();
    const refresh = () => queries.invalidateQueries({ predicate: ({ meta }) => meta?.live === true });
    void (async () => {
      while (!left.signal.aborted) {
        // If the line has failed, so will the queries, and their pages say so.
        await listen(connect, refresh, left.signal).catch(refresh);
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    })();
    return () => left.abort();
  }, [visible, queries]);
}

/** Every event means the same, so those that arrive during a refresh cause only one more. */
async function listen(
  connect: (signal: AbortSignal) => Promise<Response>,
  refresh: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const silence = new AbortController();
  const reader = (await connect(AbortSignal.any([signal, silence.signal]))).body?.getReader();
  while (reader) {
    const timer = setTimeout(() => silence.abort(), DEAD_AFTER_MS);
    if ((await reader.read().finally(() => clearTimeout(timer))).done) return;
    await refresh();
  }
}
