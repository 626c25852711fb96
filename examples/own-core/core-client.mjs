import { ownCore } from 'countersign';

/** Calls the core. Its refusal is returned as `{ error }`. If this throws, the call may or may not have happened. */
export function coreClient(url, timeoutMs) {
  return async (operation, request = {}) => {
    const response = await fetch(`${url}/${operation}`, {
      method: 'POST',
      body: JSON.stringify(request, (_, value) => (typeof value === 'bigint' ? String(value) : value)),
      signal: AbortSignal.timeout(timeoutMs),
    }).catch(() => undefined);
    if (response?.ok || response?.status === 422) return response.json();
    throw new ownCore.Refusal('unavailable', `The core did not answer ${operation}.`);
  };
}
