import { internalAccount } from '@countersign/money';
import { Refusal } from '@countersign/runtime';
import { expectSame } from '../expecting.js';
import type { Check } from '../run-suite.js';
import { PAYER, Teller, type Positions } from './teller.js';

export const accountChecks: Check<Positions>[] = [
  {
    id: 'account.open',
    promise: 'Opening an account can be repeated, and other content is a conflict',
    async run(trial) {
      const [teller, id] = [new Teller(trial), trial.newAccountId()];
      const answers = [];
      for (const name of ['First', 'First', 'Second']) answers.push(await teller.openAs(id, name, 5));
      expectSame('the answers', answers, ['done', 'done', 'CONFLICT']);
      const { accounts } = await trial.two.retrieveFinancialPositionLog({ accountIds: [`${id}-0`, id] });
      const found = accounts.map(({ name, status, debitableBy, available }) => [
        name,
        status,
        debitableBy,
        available,
      ]);
      expectSame('the accounts found', found, [['First', 'open', [PAYER], trial.amount(5)]]);
    },
  },
  {
    id: 'account.freeze',
    promise: 'A freeze stops reservations, and bookings of earlier ones, but never a block',
    neededFor: 'freezing and closing accounts',
    async run(trial) {
      const teller = new Teller(trial);
      const [frozen, other] = [await teller.open(10), await teller.open(10)];
      await teller.control(frozen, 'unfreeze');
      const [out, blocked] = [await teller.reserved(frozen, 1), await teller.reserved(frozen, 1)];
      const [refused, taken] = [await teller.reserved(other, 1), await teller.reserved(other, 1)];
      await teller.control(frozen, 'freeze');
      try {
        expectSame('a new reservation', await teller.reserve(trial.newId(), frozen, 1), 'AC06');
        expectSame('a booking from it', await teller.book(out, other), 'AC06');
        expectSame('a booking to it', await teller.book(refused, frozen), 'AC06');
        expectSame(
          'a block',
          await teller.book(blocked, internalAccount('blocked-funds', trial.currency)),
          'done',
        );
        expectSame('a release', await teller.release(out), 'done');
        await teller.control(frozen, 'freeze', true);
        expectSame('a booking to it, with credits allowed,', await teller.book(taken, frozen), 'done');
      } finally {
        await teller.control(frozen, 'unfreeze');
      }
    },
  },
  {
    id: 'account.close',
    promise: 'Only an empty account is closed, and it then takes nothing',
    neededFor: 'freezing and closing accounts',
    async run(trial) {
      const teller = new Teller(trial);
      const [closing, other] = [await teller.open(10), await teller.open(10)];
      await teller.control(closing, 'reopen');
      const close = () =>
        teller.control(closing, 'close').then(
          () => 'done',
          (error: unknown) => (error instanceof Refusal ? error.kind : String(error)),
        );
      const [out, coming] = [await teller.reserved(closing, 1), await teller.reserved(other, 1)];
      expectSame('the answer to closing it with funds reserved', await close(), 'conflict');
      await teller.release(out);
      expectSame('the answers to closing it when empty', [await close(), await close()], ['done', 'done']);
      expectSame('a booking to it', await teller.book(coming, closing), 'AC04');
      expectSame('a new reservation', await teller.reserve(trial.newId(), closing, 1), 'AC04');
    },
  },
  {
    id: 'account.terms',
    promise: 'A lower overdraft limit stops new reservations, and no booking of an earlier one',
    neededFor: "changing an account's terms",
    async run(trial) {
      const teller = new Teller(trial);
      const [from, to] = [await teller.open(10), await teller.open()];
      const id = await teller.reserved(from, 5);
      await trial.two.updateFinancialPositionLog({
        accountId: from,
        actor: PAYER,
        overdraftLimit: trial.amount(0),
      });
      expectSame(
        'a new reservation',
        await teller.reserve(trial.newId(), from, 1, { initiator: PAYER }),
        'AM04',
      );
      expectSame('the booking', await teller.book(id, to), 'done');
    },
  },
];
