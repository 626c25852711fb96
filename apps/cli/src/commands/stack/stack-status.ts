import type { StackAccess, StackHealth, Urls } from '@countersign/local-stack';
import { table } from '../../output/print.js';

export interface StackStatus extends Omit<StackHealth, 'pids'> {
  urls: Omit<Urls, 'kafka' | 'kafkaSasl'> & { kafka?: string };
  pids: StackHealth['pids'] & { up: number };
}

/** What `status --json` and `up --json` print. */
export async function statusOf(stack: StackAccess): Promise<StackStatus> {
  const { ready, pids, waitingFor } = await stack.health();
  const { kafka, kafkaSasl, ...urls } = stack.urls;
  return {
    ready,
    urls: stack.seam === 'kafka' ? { ...urls, kafka } : urls,
    pids: { up: stack.pid, ...pids },
    waitingFor,
  };
}

export function addressTable({ urls }: StackStatus): string {
  return table([
    ['Console', urls.console],
    ['Payment API', urls.payments, `gRPC on ${urls.paymentsGrpc}`],
    ['Task API', `${urls.tasks}/process-api`],
    ['Temporal Web', urls.temporalWeb, `gRPC on ${urls.temporal}`],
    ['Sign-in', urls.signIn],
    ['PostgreSQL', new URL(urls.postgres).host, 'status --json has the URL and password'],
    ...(urls.kafka ? [['Kafka', urls.kafka]] : []),
  ]);
}
