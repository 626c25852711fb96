import { createRequire } from 'node:module';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

let patched = false;

/**
 * kafkajs 2.2.4 re-arms a timer with a negative delay even when no request is pending, which keeps each idle
 * connection busy a thousand times a second. A request that has to wait arms that timer by itself.
 */
export function stopIdleSpin(): void {
  if (patched) return;
  patched = true;
  const { prototype } = createRequire(import.meta.url)('kafkajs/src/network/requestQueue/index.js') as {
    prototype: RequestQueue;
  };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}
