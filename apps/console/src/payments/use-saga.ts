import type { CountersignClient, FollowUp, Payment, Timeline } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { isRefusal } from '../api/process-api.js';

const REFRESH_MS = 2_000;

export interface Saga {
  timeline: Timeline;
  /** Itself, or the payment that it returns or releases. */
  payment?: Payment;
  followUp?: FollowUp;
}

/** Follows any saga until it has ended, and a payment until its return or release has too. */
export function useSaga(id: string) {
  const call = useClient();
  return useQuery({
    queryKey: ['saga', id],
    queryFn: () => call((client) => load(client, id)),
    refetchInterval: ({ state }) =>
      !isRefusal(state.error) && !(state.data && isOver(state.data)) && REFRESH_MS,
  });
}

export function hasEnded({ status }: { status: string }): boolean {
  return status !== 'processing' && status !== 'in_review';
}

async function load(client: CountersignClient, id: string): Promise<Saga> {
  const timeline = await client.getTimeline(id);
  const { saga } = timeline;
  const paymentId = saga === 'payment' ? id : timeline.payment;
  const [payment, followUp] = await Promise.all([
    paymentId === undefined ? undefined : client.getPayment(paymentId),
    saga === 'return' || saga === 'release' ? client.getFollowUp(saga, id) : undefined,
  ]);
  return { timeline, payment, followUp };
}

function isOver({ timeline, payment }: Saga): boolean {
  const sagas = [timeline, payment?.return, payment?.release];
  return timeline.unreachable.length === 0 && sagas.every((saga) => !saga || hasEnded(saga));
}
