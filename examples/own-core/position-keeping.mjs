// Position Keeping over the core's hold, release and capture. Each method first looks for a recorded answer.
import { ownCore } from 'countersign';

const { answerEach, conflict, correlationId, digestOf, done, formatMoney, refusedBy, undone } = ownCore;

const OF_DEBTOR = { NO_ACCOUNT: 'AC02', WRONG_CURRENCY: 'AM03', NO_FUNDS: 'AM04' };
const OF_CREDITOR = { NO_ACCOUNT: 'AC03', WRONG_CURRENCY: 'AM03' };

export function positionKeeping(core, records) {
  const each = (items, schema, answer, blank = done) =>
    answerEach(items, schema, blank, (item) =>
      records.with('reservation', item.correlationId ?? item, (record) => answer(record, item)),
    );
  /** The core knows nothing of tokens, so who may pay from an account is kept here. */
  const opened = async (ids) => new Map(await records.find('account', ids));

  async function positions(ids) {
    const [accounts, states] = await Promise.all([core('accounts', { ids }), opened(ids)]);
    return accounts.map((account) => toPosition(account, states.get(account.id)));
  }

  async function openIfOurs(id) {
    const internal = ownCore.parseInternalAccount(id);
    const overdraft = internal?.purpose === 'deposits' ? undefined : 0n;
    // EXISTS is as good an answer as any.
    if (internal) await core('open', { id, name: id, currency: internal.currency, overdraft });
  }

  async function open(record, { id, name, currency, debitableBy, overdraftLimit }) {
    const overdraft = overdraftLimit?.minor ?? 0n;
    const digest = digestOf(name, currency, debitableBy.toSorted(), overdraft);
    if (!record.state.digest)
      await record.call('open', { id, name, currency, overdraft }, { digest, debitableBy });
    return record.state.digest === digest ? done : conflict;
  }

  async function reserve(record, item) {
    const { state } = record;
    const { debtorAccount, amount, initiator, creditAccount } = item;
    const digest = digestOf(debtorAccount, amount, initiator, creditAccount);
    if (!state.digest && !state.released) {
      const asked = { digest, debtorAccount, amount: formatMoney(amount) };
      const refusal =
        (await whyNotHold(item)) ??
        reasonFor(OF_DEBTOR, await record.call('hold', { accountId: debtorAccount, ...amount }, asked));
      if (refusal) await record.save({ ...asked, refusal });
    }
    if (state.digest && state.digest !== digest) return conflict;
    if (state.refusal) return refusedBy(state.refusal);
    return state.released ? undone : done;
  }

  async function whyNotHold({ debtorAccount, amount, initiator, creditAccount }) {
    await Promise.all([debtorAccount, creditAccount].map(openIfOurs));
    if (initiator && !(await opened([debtorAccount])).get(debtorAccount)?.debitableBy?.includes(initiator))
      return 'AG01';
    if (!creditAccount) return undefined;
    const [creditor] = await core('accounts', { ids: [creditAccount] });
    if (!creditor) return 'AC03';
    return creditor.currency === amount.currency ? undefined : 'AM03';
  }

  async function release(record) {
    if (record.state.capture) return refusedBy('DS03');
    if (isHeld(record.state)) {
      reasonFor({}, await record.call('release', { hold: record.state.hold }, { released: true }));
    } else {
      // The tombstone.
      await record.save({ released: true });
    }
    return done;
  }

  async function book(record, { creditAccount, notAfter }) {
    const { state } = record;
    if (!state.creditAccount) {
      if (state.barred || state.released) return undone;
      const bookingRefusal = await capture(record, creditAccount, notAfter);
      if (bookingRefusal) await record.save({ creditAccount, bookingRefusal });
    }
    if (state.creditAccount !== creditAccount) return conflict;
    return state.capture ? done : refusedBy(state.bookingRefusal);
  }

  async function capture(record, creditAccount, notAfter) {
    if (!isHeld(record.state)) return 'AM04';
    if (notAfter && new Date() > notAfter) return 'AB03';
    await openIfOurs(creditAccount);
    const request = { hold: record.state.hold, accountId: creditAccount };
    return reasonFor(OF_CREDITOR, await record.call('capture', request, { creditAccount }));
  }

  async function bar(record) {
    if (record.state.capture) return { bookedTo: record.state.creditAccount };
    await record.save({ barred: true });
    return done;
  }

  return {
    initiateFinancialPositionLog: async ({ accounts }) => ({
      outcomes: await answerEach(accounts, ownCore.newAccount, done, (account) =>
        records.with('account', account.id, (record) => open(record, account)),
      ),
    }),
    initiateReservation: async (sent) => ({
      outcomes: await each(sent.reservations, ownCore.newReservation, reserve),
    }),
    controlReservation: async (sent) => ({
      outcomes: await each(sent.correlationIds, correlationId, release),
    }),
    captureBooking: async (sent) => ({ outcomes: await each(sent.bookings, ownCore.newBooking, book) }),
    controlBooking: async (sent) => ({
      outcomes: await each(sent.correlationIds, correlationId, bar, { bookedTo: '' }),
    }),

    retrieveReservation: async ({ selection }) => ({
      reservations: (await records.select('reservation', selection)).map(toReservation),
    }),
    retrieveFinancialPositionLog: async ({ accountIds }) => ({ accounts: await positions(accountIds) }),
    async updateFinancialPositionLog({ accountId, debitableBy, overdraftLimit }) {
      if (overdraftLimit)
        throw new ownCore.Refusal('unsupported', 'Overdraft limits are changed in the core.');
      const [account] = await positions([accountId]);
      if (!account) throw new ownCore.Refusal('not-found', 'There is no account with that id.');
      const change = { debitableBy: debitableBy?.subjects ?? account.debitableBy };
      await records.with('account', accountId, (record) => record.save(change));
      return { account: { ...account, ...change } };
    },
    evaluateFinancialPositionLog: async () => ({
      discrepancies: (await core('audit')).map((accountId) => ({
        accountId,
        detail: "It fails the core's audit.",
      })),
    }),
  };
}

/** An error that is no verdict on the payment must not be recorded as one. */
function reasonFor(reasons, error) {
  if (error && !reasons[error]) throw new Error(`The core answered ${error}.`);
  return reasons[error];
}

function isHeld({ hold, released, capture }) {
  return Boolean(hold) && !released && !capture;
}

function toReservation([correlationId, state]) {
  const { debtorAccount = '', amount, capture, creditAccount } = state;
  return {
    correlationId,
    debtorAccount,
    amount,
    held: isHeld(state),
    bookedTo: capture ? creditAccount : '',
  };
}

function toPosition({ id, name, currency, ...account }, { debitableBy = [] } = {}) {
  const [balance, held, overdraft] = [account.balance, account.held, account.overdraft ?? 0].map(BigInt);
  const amount = (minor) => formatMoney({ minor, currency });
  return {
    id,
    name,
    currency,
    debitableBy,
    status: 'open',
    booked: amount(balance),
    reserved: amount(held),
    overdraftLimit: amount(overdraft),
    available: amount(balance - held + overdraft),
  };
}
