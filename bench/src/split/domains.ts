import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { NewPayment } from '@countersign/client';
import type { TutorialActivities } from '../saga/tutorial-activities.js';

export const STEPS = ['reserve', 'assess', 'screen', 'post', 'book'] as const;

/** Serves the four domains on loopback to one BPMN engine, as `POST /STEP/ID`, and follows each payment. */
export class DomainServer {
  booked = 0;
  atOnce = 0;
  private held: Promise<unknown> | undefined;
  private fault: Error | undefined;
  private readonly open = new Map<string, { payment: NewPayment; done: number }>();
  private readonly server = createServer(({ url = '' }, response) => {
    const [, step = '', id = ''] = url.split('/');
    this.atOnce++;
    void this.serve(step, id)
      .catch((cause: unknown) => {
        this.fault ??= new Error(`The step ${step} of ${id} failed.`, { cause });
        response.statusCode = 500;
      })
      .finally(() => {
        this.atOnce--;
        response.end();
      });
  });

  constructor(private readonly activities: TutorialActivities) {}

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  async listen(): Promise<void> {
    // Or a connection could be closed just as the engine sends on it.
    this.server.keepAliveTimeout = 0;
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
  }

  expect(payment: NewPayment): void {
    this.open.set(payment.correlationId, { payment, done: 0 });
  }

  /** How many payments are not booked yet. Throws if a step has failed, or came twice or out of turn. */
  unfinished(): number {
    if (this.fault) throw this.fault;
    return this.open.size;
  }

  /** Keeps calls waiting until the function that it returns is called. */
  hold(): () => void {
    const gate = new EventEmitter();
    this.held = once(gate, 'open');
    return () => gate.emit('open');
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(name: string, id: string): Promise<void> {
    await this.held;
    if (name === 'notify') return;
    const progress = this.open.get(id);
    const step = progress && STEPS[progress.done];
    if (!progress || step !== name) throw new Error(`Expected ${step ?? 'no step'}.`);
    await this.activities[step](progress.payment);
    if (++progress.done < STEPS.length) return;
    this.open.delete(id);
    this.booked++;
  }
}

/** An async task that calls the server, through `handlers.ts` on our engine and through `Peer.java` on Flowable. */
export function domainTask(port: number, step: string): string {
  // No instance has two jobs at once, so Flowable is spared the lock that keeps them apart.
  return `<serviceTask id="${step}" flowable:async="true" flowable:exclusive="false"
    flowable:expression="\${domains.call(${port}, '${step}', correlationId)}"/>`;
}
