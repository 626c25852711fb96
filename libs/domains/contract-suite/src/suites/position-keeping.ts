import { setTimeout } from 'node:timers/promises';
import { positionKeeping } from '@countersign/contracts';
import { Refusal } from '@countersign/runtime';
import { expectSame } from '../expecting.js';
import { MARK } from '../marks.js';
import type { Check, Suite } from '../run-suite.js';
import { stepChecks, type Step } from '../step-checks.js';
import { minorOf, selecting, type Trial } from '../trial.js';
import { accountChecks } from './account-states.js';
import { bookingChecks } from './bookings.js';
import { Teller, type Positions } from './teller.js';

/** In minor units: enough for any check, and for all of them together. */
const AMPLE = 2_000;

const reserve: Step<Positions, positionKeeping.NewReservation> = {
  name: 'reserve',
  async prepare(trial) {
    const teller = new Teller(trial);
    const account = await teller.open(AMPLE);
    return (correlationId, variant) => teller.reservation(correlationId, account, variant);
  },
  run: async (service, reservations) => (await service.initiateReservation({ reservations })).outcomes,
  undo: async (service, correlationIds) => (await service.controlReservation({ correlationIds })).outcomes,
  async effects(service, selection) {
    const { reservations } = await service.retrieveReservation({ selection });
    return reservations.map(({ correlationId, held }) => [correlationId, Number(held)]);
  },
};

const ownChecks: Check<Positions>[] = [
  {
    id: 'reserve.refusal',
    promise: 'A refusal is repeated, even when the funds have since arrived',
    async run(trial) {
      const teller = new Teller(trial);
      const [poor, id] = [await teller.open(4), trial.newId()];
      expectSame('the answer', await teller.reserve(id, poor, 5), 'AM04');
      await teller.move(await teller.open(10), poor, 10);
      expectSame('the answer to a repeat', await teller.reserve(id, poor, 5), 'AM04');
    },
  },
  {
    id: 'reserve.lasts',
    promise: 'A reservation does not expire',
    async run(trial) {
      const teller = new Teller(trial);
      const [from, id] = [await teller.open(10), trial.newId()];
      expectSame('the answer', await teller.reserve(id, from, 4, { retryTailMs: 1 }), 'done');
      await setTimeout(trial.holdMs);
      await teller.expectPosition(from, 0, 4);
      expectSame('the answer to its booking', await teller.book(id, await teller.open()), 'done');
    },
  },
  {
    id: 'reserve.parties',
    promise: 'A wrong debtor, payer or creditor is refused with its reason',
    async run(trial) {
      const teller = new Teller(trial);
      const [from, nobody] = [await teller.open(10), `${trial.prefix}nobody`];
      const answers = await Promise.all([
        teller.reserve(trial.newId(), nobody, 1),
        teller.reserve(trial.newId(), from, 1, { initiator: 'somebody-else' }),
        teller.reserve(trial.newId(), from, 1, { creditAccount: nobody }),
      ]);
      expectSame('the answers', answers, ['AC02', 'AG01', 'AC03']);
    },
  },
  {
    id: 'reserve.funds',
    promise: 'Reservations side by side never take more than there is',
    async run(trial) {
      const [one, two] = [new Teller(trial), new Teller(trial, trial.two)];
      const from = await one.open(7);
      const answers = await Promise.all(
        trial.newIds(20).map((id, n) => (n % 2 ? one : two).reserve(id, from, 1)),
      );
      expectSame('the number granted', answers.filter((answer) => answer === 'done').length, 7);
      await one.expectPosition(from, 0, 7);
    },
  },
];

const totals: Check<Positions> = {
  id: 'totals',
  promise: "Each account's position equals its reservations and bookings",
  async run(trial) {
    const { booked, reserved } = await movements(trial);
    const teller = new Teller(trial, trial.two);
    for (const id of trial.accountIds)
      await teller.expectPosition(id, booked.get(id) ?? 0, reserved.get(id) ?? 0);
    const { discrepancies } = await trial.one.evaluateFinancialPositionLog({});
    const ours = discrepancies.filter(({ accountId }) => accountId.startsWith(trial.prefix));
    expectSame('the discrepancies', ours, []);
  },
};

const tidy: Check<Positions> = {
  id: 'tidy',
  promise: 'All that this run reserved can be released, and all that it booked paid back',
  async run(trial) {
    const teller = new Teller(trial);
    await reserve.undo(trial.one, trial.ids);
    const balances = [...(await movements(trial)).booked];
    const hub = await teller.open(AMPLE);
    for (const [id, minor] of balances) {
      if (minor !== 0) await (minor > 0 ? teller.move(id, hub, minor) : teller.move(hub, id, -minor));
    }
    for (const id of trial.accountIds) await teller.expectPosition(id, 0, 0);
    try {
      for (const id of trial.accountIds) await teller.control(id, 'close');
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'unsupported')) throw error;
    }
  },
};

/** What this run's records come to for each account, in minor units. */
async function movements(
  trial: Trial<Positions>,
): Promise<Record<'booked' | 'reserved', Map<string, number>>> {
  const [booked, reserved] = [new Map<string, number>(), new Map<string, number>()];
  const add = (sums: Map<string, number>, id: string, minor: number) =>
    sums.set(id, (sums.get(id) ?? 0) + minor);
  const { reservations } = await trial.one.retrieveReservation({ selection: selecting(trial.ids) });
  for (const { debtorAccount, amount, held, bookedTo } of reservations) {
    if (held) add(reserved, debtorAccount, minorOf(amount));
    if (bookedTo === '') continue;
    add(booked, debtorAccount, -minorOf(amount));
    add(booked, bookedTo, minorOf(amount));
  }
  return { booked, reserved };
}

export const positionKeepingSuite: Suite<Positions> = {
  definition: positionKeeping.PositionKeepingServiceDefinition,
  probe: (service) => reserve.effects(service, selecting([MARK])),
  checks: [...stepChecks(reserve), ...ownChecks, ...bookingChecks, ...accountChecks, totals, tidy],
};
