import { internalAccount } from '@countersign/money';
import { expectOneOf, expectSame } from '../expecting.js';
import type { Check } from '../run-suite.js';
import { RACES } from '../step-checks.js';
import { Teller, type Positions } from './teller.js';

export const bookingChecks: Check<Positions>[] = [
  {
    id: 'book.once',
    promise: 'Bookings side by side move the money once, and another creditor is a conflict',
    async run(trial) {
      const [one, two] = [new Teller(trial), new Teller(trial, trial.two)];
      const [from, to] = [await one.open(10), await one.open()];
      const id = await one.reserved(from, 3);
      await one.expectPosition(from, 0, 3);
      const answers = await Promise.all([one, two, one, two].map((teller) => teller.book(id, to)));
      expectSame('the answers', answers, Array(4).fill('done'));
      expectSame('the answer for another creditor', await two.book(id, await one.open()), 'CONFLICT');
      await one.expectPosition(from, -3, 0);
      await one.expectPosition(to, 3, 0);
    },
  },
  {
    id: 'book.tombstone',
    promise: 'What is barred or released is never booked',
    async run(trial) {
      const teller = new Teller(trial);
      const [from, to] = [await teller.open(10), await teller.open()];
      const [early, barred, released] = [
        trial.newId(),
        await teller.reserved(from, 1),
        await teller.reserved(from, 1),
      ];
      const undos = [await teller.bar(early), await teller.bar(barred), await teller.release(released)];
      expectSame("the undos' answers", undos, ['done', 'done', 'done']);
      await teller.reserve(early, from, 1);
      const answers = await Promise.all([early, barred, released].map((id) => teller.book(id, to)));
      expectSame("the late bookings' answers", answers, ['UNDONE', 'UNDONE', 'UNDONE']);
      await teller.expectPosition(to, 0, 0);
    },
  },
  {
    id: 'book.final',
    promise: 'What is booked cannot be released, and a late bar names the account credited',
    async run(trial) {
      const teller = new Teller(trial);
      const [from, to] = [await teller.open(10), await teller.open()];
      const id = await teller.reserved(from, 2);
      await teller.book(id, to);
      expectSame("the bar's answer", await teller.bar(id), to);
      expectSame('whether the release is refused', (await teller.release(id)) !== 'done', true);
      expectSame('the answer to a repeated booking', await teller.book(id, to), 'done');
      await teller.expectPosition(from, -2, 0);
    },
  },
  {
    id: 'book.race',
    promise: 'A booking and its bar hear of the same winner',
    async run(trial) {
      const [one, two] = [new Teller(trial), new Teller(trial, trial.two)];
      const [from, to] = [await one.open(RACES), await one.open()];
      let booked = 0;
      for (let race = 0; race < RACES; race++) {
        const id = await one.reserved(from, 1);
        const answers = await Promise.all([one.book(id, to), two.bar(id)]);
        expectOneOf('the two answers', answers, [
          ['done', to],
          ['UNDONE', 'done'],
        ]);
        if (answers[0] === 'done') booked++;
      }
      await one.expectPosition(to, booked, 0);
    },
  },
  {
    id: 'book.refusal',
    promise: 'A booking that is late, or has no reservation, is refused for good',
    async run(trial) {
      const teller = new Teller(trial);
      const [from, to] = [await teller.open(10), await teller.open()];
      const [late, unreserved] = [await teller.reserved(from, 2), trial.newId()];
      const first = [await teller.book(late, to, new Date(0)), await teller.book(unreserved, to)];
      expectSame('the answers', first, ['AB03', 'AM04']);
      await teller.reserve(unreserved, from, 1);
      expectSame(
        'the answers to repeats',
        [await teller.book(late, to), await teller.book(unreserved, to)],
        first,
      );
      await teller.expectPosition(from, 0, 3);
    },
  },
  {
    id: 'book.own-accounts',
    promise: "The bank's own accounts for deposits, clearing and blocked funds can be debited and credited",
    async run(trial) {
      const teller = new Teller(trial);
      const account = await teller.open();
      await teller.move(internalAccount('deposits', trial.currency), account, 1);
      for (const purpose of ['clearing', 'blocked-funds'] as const) {
        await teller.move(account, internalAccount(purpose, trial.currency), 1);
        await teller.move(internalAccount(purpose, trial.currency), account, 1);
      }
      await teller.expectPosition(account, 1, 0);
    },
  },
  {
    id: 'book.both-ways',
    promise: 'Two accounts pay each other from many clients, with no deadlock and no overdraft',
    async run(trial) {
      const [one, two] = [new Teller(trial), new Teller(trial, trial.two)];
      const [a, b] = [await one.open(10), await one.open(10)];
      let toB = 0;
      const clients = Array.from({ length: 20 }, async (_, client) => {
        const [teller, from, to] = [client % 4 < 2 ? one : two, client % 2 ? a : b, client % 2 ? b : a];
        for (const id of trial.newIds(3)) {
          const answer = await teller.reserve(id, from, 3);
          expectOneOf("a reservation's answer", answer, ['done', 'AM04']);
          if (answer !== 'done') continue;
          expectSame("a booking's answer", await teller.book(id, to), 'done');
          toB += to === b ? 3 : -3;
        }
      });
      // Every client ends before the check does, or one would still be paying while the run tidies up.
      await Promise.allSettled(clients);
      await Promise.all(clients);
      await one.expectPosition(a, 0 - toB, 0);
      await one.expectPosition(b, toB, 0);
      expectSame('whether both are within their limits', Math.abs(toB) <= 10, true);
    },
  },
];
