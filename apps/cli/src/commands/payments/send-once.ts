import { randomUUID } from 'node:crypto';
import { ApiError } from '@countersign/client';
import { printProgress } from '../../output/print.js';

/** Sends under `id`, or under a new CorrelationID. If the answer is lost, it says how to ask again without paying twice. */
export async function sendOnce<Answer>(
  what: string,
  id: string | undefined,
  send: (correlationId: string) => Promise<Answer>,
): Promise<Answer> {
  const correlationId = id ?? randomUUID();
  try {
    return await send(correlationId);
  } catch (error) {
    const refused = error instanceof ApiError && error.status < 500;
    if (!refused)
      printProgress(`The ${what} may have been taken. To repeat it safely, add --id ${correlationId}`);
    throw error;
  }
}
