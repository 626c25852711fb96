import { setTimeout as sleep } from 'node:timers/promises';
import type { Service, seam } from '@countersign/contracts';
import { failureCode } from '@countersign/runtime';
import type { Conversations } from '@countersign/saga-host';
import type { Break } from './reconcile.js';

export type TaskSide = Service<typeof seam.ConversationServiceDefinition>;

const PAGE = 1_000;
/** A difference is a break only if it outlasts this many looks. Others are messages on their way. */
const LOOKS = 6;

/** Every open review has one open process, and the reverse. Neither service can tell that alone. */
export async function checkProcesses(
  conversations: Pick<Conversations, 'openAfter'>,
  taskSide: TaskSide,
  betweenLooksMs = 1_000,
): Promise<Break[]> {
  let lasting: Map<string, Break> | undefined;
  let failure: unknown;
  for (let look = 0; look < LOOKS && lasting?.size !== 0; look++) {
    if (look > 0) await sleep(betweenLooksMs);
    try {
      const now = await differences(conversations, taskSide);
      lasting = new Map([...(lasting ?? now)].filter(([key]) => now.has(key)));
    } catch (error) {
      failure = error;
    }
  }
  if (lasting) return [...lasting.values()];
  const detail = `The open reviews could not be compared with the task service's processes: ${failureCode(failure)}.`;
  return [{ check: 'process', subject: 'all', detail }];
}

async function differences(
  conversations: Pick<Conversations, 'openAfter'>,
  taskSide: TaskSide,
): Promise<Map<string, Break>> {
  const found = new Map<string, Break>();
  for (let after: string | undefined = ''; after !== undefined;) {
    const reviews = await conversations.openAfter(after, PAGE);
    for (const { correlationId: subject, step } of reviews) {
      const detail = `Its review ${step} is open, but has no open process. Look for a parked message.`;
      found.set(`review\n${subject}\n${step}`, { check: 'process', subject, detail });
    }
    after = reviews.length < PAGE ? undefined : reviews.at(-1)?.correlationId;
  }
  let after = '';
  do {
    const page = await taskSide.listOpenConversations({ after });
    for (const { correlationId: subject, step } of page.conversations) {
      const detail = `The process of ${step} is open, but no saga waits for it.`;
      if (!found.delete(`review\n${subject}\n${step}`))
        found.set(`process\n${subject}\n${step}`, { check: 'process', subject, detail });
    }
    after = page.next;
  } while (after !== '');
  return found;
}
