import { setTimeout } from 'node:timers/promises';
import { SUITES } from '@countersign/contract-suite';
import { domain } from '@countersign/contracts';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { DOMAINS, loadList, resultsOf } from './testing/contract-runs.js';
import { startDomains } from './testing/domain-fixture.js';

const { CONFLICT, INVALID } = domain.RefusalCause;

// A saboteur is given a sound implementation, and returns the methods to put in place of its own.

/** The first list in a request or a response. */
const listOf = (message) => Object.values(message).find(Array.isArray) ?? [];

function withList(message, list) {
  return { ...message, [Object.keys(message).find((key) => Array.isArray(message[key])) ?? '']: list };
}

/** Changes each item of the request on its way in. */
const misreading = (method, change) => (real) => ({
  [method]: (request) => real[method](withList(request, listOf(request).map(change))),
});

/** Changes each item of the response on its way out. */
const misreporting = (method, change) => (real) => ({
  async [method](request) {
    const response = await real[method](request);
    return withList(response, listOf(response).map(change));
  },
});

/** Gives each repeat a key of its own, as a system does that remembers nothing. */
const forgetting = (method) => (real) => {
  const times = new Map();
  return misreading(method, (item) => {
    const earlier = times.get(item.correlationId) ?? 0;
    times.set(item.correlationId, earlier + 1);
    return earlier ? { ...item, correlationId: `${item.correlationId}-${earlier}` } : item;
  })(real);
};

/** Says that it has undone a step, and has not, wherever `skips` says so. */
const skippingUndo = (step, undo, skips) => (real) => {
  const states = new Map();
  return {
    async [step](request) {
      for (const { correlationId } of listOf(request)) states.set(correlationId, 'running');
      const response = await real[step](request);
      for (const { correlationId } of listOf(request)) states.set(correlationId, 'ended');
      return response;
    },
    ...misreading(undo, (id) => (skips(states.get(id)) ? `${id}-other` : id))(real),
  };
};

const refusing = (cause, reasonCode) => ({ refusal: { cause, reasonCode, detail: '' } });

const hiding = (method, hidden) =>
  misreporting(method, (answer) =>
    answer.refusal && hidden(answer.refusal) ? { ...answer, refusal: undefined } : answer,
  );

function ofStep(name, step, undo, retrieve) {
  return {
    [`${name}.once`]: (real) => {
      let calls = 0;
      return misreporting(step, (answer) => (calls++ ? refusing(CONFLICT, 'AM05') : answer))(real);
    },
    [`${name}.conflict`]: hiding(step, ({ cause }) => cause === CONFLICT),
    [`${name}.tombstone`]: skippingUndo(step, undo, (state) => state === undefined),
    [`${name}.undo`]: skippingUndo(step, undo, (state) => state === 'ended'),
    [`${name}.race`]: skippingUndo(step, undo, (state) => state === 'running'),
    [`${name}.neighbours`]: misreporting(step, (answer) => {
      if (answer.refusal?.cause === INVALID) throw new Error('The whole list is refused.');
      return answer;
    }),
    [`${name}.order`]: (real) => ({
      [step]: (request) => real[step](withList(request, listOf(request).toReversed())),
    }),
    [`${name}.selection`]: (real) => ({
      [retrieve]: ({ selection }) => real[retrieve]({ selection: { ...selection, upTo: '' } }),
    }),
    tidy: misreporting(undo, () => {
      throw new Error('It undoes nothing.');
    }),
  };
}

const positionKeeping = {
  ...ofStep('reserve', 'initiateReservation', 'controlReservation', 'retrieveReservation'),
  'reserve.refusal': forgetting('initiateReservation'),
  'reserve.lasts': (real) => ({
    async initiateReservation(request) {
      const response = await real.initiateReservation(request);
      await setTimeout(request.reservations[0].retryTailMs);
      await real.controlReservation({ correlationIds: [request.reservations[0].correlationId] });
      return response;
    },
  }),
  'reserve.parties': misreading('initiateReservation', (item) => ({ ...item, initiator: '' })),
  'reserve.funds': misreading('initiateFinancialPositionLog', (account) => ({
    ...account,
    overdraftLimit: { value: '1', currency: 'EUR' },
  })),
  'book.once': hiding('captureBooking', ({ cause }) => cause === CONFLICT),
  'book.tombstone': skippingUndo('captureBooking', 'controlBooking', (state) => state === undefined),
  'book.final': misreporting('controlBooking', (answer) => ({ ...answer, bookedTo: '' })),
  'book.race': skippingUndo('captureBooking', 'controlBooking', (state) => state === 'running'),
  'book.refusal': misreading('captureBooking', (item) => ({ ...item, notAfter: undefined })),
  'book.own-accounts': misreading('captureBooking', (item) => ({
    ...item,
    creditAccount: item.creditAccount.replace('internal:', 'unknown:'),
  })),
  'book.both-ways': (real) => {
    let running = 0;
    return {
      async captureBooking(request) {
        if (running++) throw new Error('Deadlock detected.');
        return real.captureBooking(request).finally(() => running--);
      },
    };
  },
  'account.open': hiding('initiateFinancialPositionLog', ({ cause }) => cause === CONFLICT),
  'account.freeze': (real) => ({
    controlFinancialPositionLog: (request) =>
      real.controlFinancialPositionLog({ ...request, allowCredits: request.action === 'freeze' }),
  }),
  'account.close': () => ({ controlFinancialPositionLog: () => Promise.resolve({}) }),
  'account.terms': () => ({ updateFinancialPositionLog: () => Promise.resolve({}) }),
  totals: forgetting('initiateReservation'),
};

const ASSESS = 'evaluateFraudEvaluationAssessment';

const risk = {
  ...ofStep('assess', ASSESS, 'controlFraudEvaluationAssessment', 'retrieveFraudEvaluationAssessment'),
  'assess.refusal': forgetting(ASSESS),
  totals(real) {
    let accountId = '';
    return {
      ...misreading(ASSESS, (item) => ((accountId = item.debtorAccount), item))(real),
      evaluateLimitUsage: () =>
        Promise.resolve({ discrepancies: [{ accountId, detail: 'It is off by one.' }] }),
    };
  },
};

const SCREEN = 'evaluateRegulatoryComplianceAssessment';
const CLOSE = 'controlRegulatoryComplianceAssessment';

const screening = {
  ...ofStep('screen', SCREEN, CLOSE, 'retrieveRegulatoryComplianceAssessment'),
  'screen.hits': misreporting(CLOSE, (closure) => ({ ...closure, roundsWithAHit: [] })),
};

const POST = 'captureFinancialBookingLog';

const generalLedger = {
  ...ofStep('post', POST, 'controlFinancialBookingLog', 'retrieveFinancialBookingLog'),
  'post.balanced': hiding(POST, ({ cause }) => cause === INVALID),
  'post.reversal': misreporting('retrieveFinancialBookingLog', (log) => ({
    ...log,
    posting: [],
    reversal: [],
  })),
  statements: (real) => ({
    retrieveAccountBalance: async (request) => ({
      ...(await real.retrieveAccountBalance({ ...request, asOf: undefined })),
      ...(request.asOf && { asOf: request.asOf }),
    }),
  }),
  totals: forgetting(POST),
};

/** For each check of each suite, a way to break the promise that it checks. */
const SABOTEURS = {
  'position-keeping': positionKeeping,
  risk,
  screening,
  'general-ledger': generalLedger,
};

let fixture, one;
beforeAll(async () => {
  fixture = await startDomains('in process');
  [one] = fixture.nodes;
  await loadList(one);
});
afterAll(() => fixture.close());

describe.each(DOMAINS)('the suite fails a %s that breaks', (name, key) => {
  const { checks } = SUITES[name];

  test.each(checks.map((check) => [check.id, check]))('%s', async (id, check) => {
    const broken = { ...one[key], ...SABOTEURS[name][id](one[key]) };
    // These two look at what other checks have left behind.
    const before = ['totals', 'tidy'].includes(id) ? [checks[0]] : [];
    const results = await resultsOf({ ...SUITES[name], checks: [...before, check] }, [broken]);
    expect(results.at(-1)).toMatchObject({
      id,
      outcome: 'broken',
      detail: expect.stringMatching(/^Expected|whole list is refused|undoes nothing|Deadlock/),
    });
  });
});
