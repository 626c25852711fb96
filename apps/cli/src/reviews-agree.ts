import { setTimeout as sleep } from 'node:timers/promises';
import type { CountersignClient, Reconciliation } from '@countersign/client';

type Break = Reconciliation['breaks'][number];

const PAGE = 1_000;
/** A difference is a break only if it outlasts this many looks, a second apart. Others are messages on their way. */
const LOOKS = 6;

/** Every open review has one open process, and the reverse. Neither service can tell that alone. */
export async function reviewsAgree(auditor: CountersignClient): Promise<Break[]> {
  let lasting = await differences(auditor);
  for (let look = 1; look < LOOKS && lasting.size > 0; look++) {
    await sleep(1_000);
    const now = await differences(auditor);
    lasting = new Map([...lasting].filter(([key]) => now.has(key)));
  }
  return [...lasting.values()];
}

async function differences(auditor: CountersignClient): Promise<Map<string, Break>> {
  const found = new Map<string, Break>();
  for (let after: string | undefined, more = true; more;) {
    const { items } = await auditor.listOpenReviews({ after, limit: PAGE });
    for (const { correlationId: subject, step } of items) {
      const detail = `Its review ${step} is open, but has no open process. Look for a parked message.`;
      found.set(`${subject} ${step}`, { check: 'process', subject, detail });
    }
    after = items.at(-1)?.correlationId;
    more = items.length >= PAGE;
  }
  for (let start = 0, more = true; more; start += PAGE) {
    const { data } = await auditor.listOpenCases({ start, size: PAGE });
    for (const { businessKey: subject, step } of data) {
      const detail = `The process of ${step} is open, but no saga waits for it.`;
      if (!found.delete(`${subject} ${step}`))
        found.set(`${subject} ${step} process`, { check: 'process', subject, detail });
    }
    more = data.length === PAGE;
  }
  return found;
}
