import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Http } from '@countersign/client';
import { Database } from '@countersign/database';
import { Things, newId, signTokens, type Ids, type Tokens } from '@countersign/harness';
import { DEMO_ACCOUNTS, type StackAccess } from '@countersign/local-stack';
import { paymentSideSchema } from '@countersign/payments';
import { packageRoot } from '@countersign/runtime';
import { Keyring, encodeEnvelope, type SeamBody } from '@countersign/seam';
import { eventually } from '@countersign/testing';
import { randomPayment } from '../bank.js';
import { creditorName } from '../bulk/write-file.js';
import type { Store } from './store.js';

const STANDING = Array.from({ length: 19 }, creditorName);

export type Side = 'payments' | 'tasks';

/** Makes what an operation needs and uses up, such as a payment that can still be cancelled. */
export class Fresh {
  readonly stack: StackAccess;
  /** For the access table's requests. Rounds take turns, so that they do not all ask for the same rows. */
  readonly things: [Things, Things];

  private constructor(
    readonly store: Store,
    readonly tokens: Tokens,
    private readonly scratch: string,
  ) {
    this.stack = store.stack;
    const things = () => new Things({ bank: store.bank, tasks: { url: this.stack.urls.tasks } }, tokens);
    this.things = [things(), things()];
  }

  static async on(store: Store, scratch: string): Promise<Fresh> {
    return new Fresh(store, await signTokens(store.stack), scratch);
  }

  path(name = newId()): string {
    return join(this.scratch, name);
  }

  async saved({ name, content }: { name: string; content: string }): Promise<string> {
    await writeFile(this.path(name), content);
    return this.path(name);
  }

  async settled(): Promise<string> {
    return (await this.store.bank.ended(await this.stack.client('client').pay(randomPayment())))
      .correlationId;
  }

  async referred(): Promise<string> {
    return (await this.store.bank.inReview('referral')).correlationId;
  }

  async decided(decision: string): Promise<{ correlationId: string; debtorAccount: string }> {
    const order = await this.store.bank.inReview('hit');
    await this.store.decide(order.correlationId, decision);
    return order;
  }

  async returnRequest() {
    return {
      correlationId: newId(),
      payment: await this.settled(),
      returnReason: 'AM05',
      note: 'Paid twice',
    };
  }

  async releaseRequest() {
    const { correlationId: payment } = await this.decided('block');
    return { correlationId: newId(), payment, to: 'debtor' as const, authority: 'Licence', note: 'On file' };
  }

  async followUp(kind: 'return' | 'release'): Promise<{ correlationId: string }> {
    const operator = this.stack.client('operator');
    const { correlationId } = await (kind === 'return'
      ? operator.returnPayment(await this.returnRequest())
      : operator.releaseFunds(await this.releaseRequest()));
    return { correlationId };
  }

  async clearance(): Promise<string> {
    const { debtorAccount: customer } = await this.decided('approve');
    const { screening } = this.stack.client('auditor');
    return eventually(async () => ((await screening.clearances({ customer })).items[0] as { id: string }).id);
  }

  /** A version that drops most of its list, and so waits for a supervisor. */
  async waitingList(): Promise<{ source: string; version: number }> {
    const [operator, entries] = [this.stack.client('operator'), listEntries()];
    await operator.replaceWatchlist('own', entries);
    const { source, version } = await operator.replaceWatchlist('own', entries.slice(0, 1));
    return { source, version };
  }

  /** A change to a decision that a second person must approve. */
  async proposal(): Promise<string> {
    const name = 'risk-review.chain.dmn';
    const content = `${await readFile(join(packageRoot(), 'models', name), 'utf8')}<!-- ${newId()} -->`;
    return this.deployed({ name, content });
  }

  async deployed(file: { name: string; content: string }): Promise<string> {
    return (await this.stack.client('modeller').deploy([file])).id;
  }

  /** An external job waits. */
  process(): Promise<Ids> {
    this.things[0].forget('process');
    return this.things[0].get('process');
  }

  async acquiredJob(): Promise<{ id: string; workerId: string }> {
    await this.process();
    const http = new Http(this.stack.urls.tasks, this.tokens.of.externalWorker);
    const [job] = await http.json<[{ id: string }]>('POST', '/external-job-api/acquire/jobs', {
      body: ACQUIRING,
    });
    return { id: job.id, workerId: ACQUIRING.workerId };
  }

  /** A seam message that the other side has signed: a loan's payment, or the withdrawal of a review. */
  message(to: Side): Buffer {
    const { secrets } = this.stack;
    const keys = Keyring.fromFiles(
      secrets.seamSigningKeyFile(to === 'tasks' ? 'payments' : 'tasks'),
      secrets.seamPublicKeyFile(to),
    );
    const { correlationId, ...payment } = { ...randomPayment(), debtorAccount: DEMO_ACCOUNTS.loanFunding.id };
    const request = { saga: 'payment', model: 'loan', approved: true, inputJson: JSON.stringify(payment) };
    const body: SeamBody =
      to === 'tasks'
        ? { $case: 'processWithdrawn', value: { reason: 'cancelled' } }
        : { $case: 'sagaRequested', value: request };
    return Buffer.from(
      keys.seal(encodeEnvelope({ correlationId, step: to === 'tasks' ? 'risk-referral' : '', body })),
    );
  }

  /** As if it had been parked for a cause that has since been mended. */
  async parked(side: Side): Promise<string> {
    const record = this.message(side);
    const db = await Database.open({ url: this.stack.urls.postgres, ...paymentSideSchema });
    const insert = `INSERT INTO ${side === 'tasks' ? 'tasks' : 'saga'}.seam_parked (digest, record, cause) VALUES ($1, $2, 'Mended') RETURNING id`;
    const rows = await db
      .query<{ id: string }>(insert, [createHash('sha256').update(record).digest(), record])
      .finally(() => db.close());
    return rows[0]?.id ?? '';
  }
}

export const ACQUIRING = { workerId: 'bench', topic: 'far', lockDuration: 'PT1H', numberOfTasks: 1 };

/** All but one stay the same, so that each such list comes into force at once. */
export function listEntries(): { id: string; name: string }[] {
  return [...STANDING, creditorName()].map((name, index) => ({ id: String(index), name }));
}

export function listFile(): { name: string; content: string } {
  return {
    name: 'imported.csv',
    content: ['id,name', ...listEntries().map(({ id, name }) => `${id},${name}`), ''].join('\n'),
  };
}
