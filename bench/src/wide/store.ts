import { randomInt } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { PaymentFile } from '@countersign/client';
import { Database } from '@countersign/database';
import { Bank, newId } from '@countersign/harness';
import type { StackAccess } from '@countersign/local-stack';
import { paymentSideSchema } from '@countersign/payments';
import pLimit from 'p-limit';
import { ACCOUNTS, LISTED_NAME, openBank, randomPayment } from '../bank.js';
import { creditorName } from '../bulk/write-file.js';
import { MODELS } from './models.js';

/** How many payments there are for each of these. Half of the hits are decided, and half of the instances finished. */
const PAYMENTS_PER = { account: 50, hit: 250, instance: 5, record: 100, listedName: 5, file: 5_000 };
const DECISIONS = ['block', 'reject', 'approve'];

/** It sends half of all payments. */
export const BUSY = 'BENCH-0';

export const any = <Item>(list: Item[]): Item => list[randomInt(list.length)] as Item;

/** A stack's data, which grows through the API alone, with samples of it to ask for. */
export class Store {
  readonly bank: Bank;
  readonly accounts = ACCOUNTS.map(({ id }) => id);
  readonly files: string[] = [];
  readonly settled: { correlationId: string; endToEndId: string }[] = [];
  readonly hits: Record<'open' | 'decided', string[]> = { open: [], decided: [] };
  /** The business keys of open instances. */
  readonly errands: string[] = [];
  readonly listed: { id: string; name: string }[] = [];
  private size = 0;

  private constructor(readonly stack: StackAccess) {
    this.bank = new Bank(stack);
  }

  static async open(stack: StackAccess): Promise<Store> {
    await openBank(stack);
    await stack.client('modeller').deploy(MODELS);
    return new Store(stack);
  }

  async growTo(payments: number): Promise<void> {
    const more = payments - this.size;
    this.size = payments;
    const each = (kind: keyof typeof PAYMENTS_PER) =>
      Array.from({ length: Math.ceil(more / PAYMENTS_PER[kind]) }, newId);
    const [operator, modeller] = [this.stack.client('operator'), this.stack.client('modeller')];
    const together = pLimit(32);

    this.listed.push(...each('listedName').map((id) => ({ id, name: creditorName() })));
    await operator.replaceWatchlist('large', this.listed);
    await together.map(each('account'), async (id) => {
      await operator.openAccount({
        id,
        name: 'Benchmark Customer',
        currency: 'EUR',
        debitableBy: ['client-2'],
      });
      this.accounts.push(id);
    });
    for (let left = more; left > 0; left -= PAYMENTS_PER.file)
      await this.payFile(Math.min(left, PAYMENTS_PER.file));
    await together.map(each('record'), () => modeller.startProcess('note'));

    const officer = this.stack.client('officer-1');
    await together.map(each('instance'), async (key, index) => {
      const { id } = await modeller.startProcess('errand', key, { subject: creditorName(), count: index });
      if (index % 2 === 0) return void this.errands.push(key);
      for (const task of (await officer.listTasks({ processInstanceId: id })).data)
        await officer.completeTask(task.id);
    });

    // Otherwise autovacuum does it in the middle of the timing.
    const db = await Database.open({ url: this.stack.urls.postgres, ...paymentSideSchema });
    await db.query('VACUUM ANALYZE').finally(() => db.close());
  }

  /** A CSV file of payments to any of the accounts. */
  rows(size: number): string {
    const rows = Array.from({ length: size }, (_, index) => {
      const { debtorAccount, amount, remittance = '' } = randomPayment();
      const debtor = index % 2 ? BUSY : debtorAccount;
      const creditor = this.accounts[randomInt(ACCOUNTS.length, this.accounts.length)];
      const name = (index + 1) % PAYMENTS_PER.hit ? 'Benchmark Customer' : LISTED_NAME;
      return [debtor, creditor, name, amount.value, 'EUR', newId(), remittance].join();
    });
    return [
      'debtorAccount,creditorAccount,creditorName,amount,currency,endToEndId,remittance',
      ...rows,
      '',
    ].join('\n');
  }

  /** Has two officers decide a hit, and waits for its payment to end. An approval is remembered. */
  async decide(correlationId: string, decision: string): Promise<void> {
    const variables = { decision, reason: 'Checked', ...(decision === 'approve' && { remember: true }) };
    for (const officer of ['officer-1', 'officer-2'])
      await this.stack
        .client(officer)
        .completeTask((await this.bank.openTask({ correlationId })).id, variables);
    await this.bank.ended({ correlationId });
  }

  private async payFile(size: number): Promise<void> {
    const { files } = this.stack.client('client');
    let file: PaymentFile = await files.send(new Blob([this.rows(size)]));
    while (file.status === 'processing') file = await setTimeout(100).then(() => files.get(file.id));
    if (file.counts.settled + file.counts.in_review !== size)
      throw new Error(`Expected all to settle or be held: ${JSON.stringify(file)}`);
    this.files.push(file.id);

    const linesOf = async (status: 'settled' | 'in_review') =>
      (await files.lines(file.id, { status, limit: 100 })).items as Store['settled'];
    this.settled.push(...(await linesOf('settled')));
    await Promise.all(
      (await linesOf('in_review')).map(async ({ correlationId }, index) => {
        this.hits[index % 2 ? 'decided' : 'open'].push(correlationId);
        if (index % 2) await this.decide(correlationId, DECISIONS[(index >> 1) % DECISIONS.length] ?? '');
      }),
    );
  }
}
