import { setTimeout } from 'node:timers/promises';
import { domain } from '@countersign/contracts';

const { CONFLICT, INVALID } = domain.RefusalCause;

type Json = any; // eslint-disable-line @typescript-eslint/no-explicit-any

/** Given a sound implementation, the methods to put in place of its own. */
type Saboteur = (real: Json) => Record<string, (request: Json) => Promise<Json>>;

/** The first list in a request or a response. */
const listOf = (message: Json): Json[] => Object.values(message).find(Array.isArray) ?? [];

function withList(message: Json, list: Json[]): Json {
  return { ...message, [Object.keys(message).find((key) => Array.isArray(message[key])) ?? '']: list };
}

/** Changes each item of the request on its way in. */
const misreading =
  (method: string, change: (item: Json) => Json): Saboteur =>
  (real) => ({ [method]: (request) => real[method](withList(request, listOf(request).map(change))) });

/** Changes each item of the response on its way out. */
const misreporting =
  (method: string, change: (answer: Json) => Json): Saboteur =>
  (real) => ({
    async [method](request) {
      const response = await real[method](request);
      return withList(response, listOf(response).map(change));
    },
  });

/** Gives each repeat a key of its own, as a system does that remembers nothing. */
const forgetting =
  (method: string): Saboteur =>
  (real) => {
    const times = new Map<string, number>();
    return misreading(method, (item) => {
      const earlier = times.get(item.correlationId) ?? 0;
      times.set(item.correlationId, earlier + 1);
      return earlier ? { ...item, correlationId: `${item.correlationId}-${earlier}` } : item;
    })(real);
  };

/** Says that it has undone a step, and has not, wherever `skips` says so. */
const skippingUndo =
  (step: string, undo: string, skips: (state?: 'running' | 'ended') => boolean): Saboteur =>
  (real) => {
    const states = new Map<string, 'running' | 'ended'>();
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

const refusing = (cause: number, reasonCode: string) => ({ refusal: { cause, reasonCode, detail: '' } });

const hiding = (method: string, hidden: (refusal: Json) => boolean) =>
  misreporting(method, (answer) =>
    answer.refusal && hidden(answer.refusal) ? { ...answer, refusal: undefined } : answer,
  );

function ofStep(name: string, step: string, undo: string, retrieve: string): Record<string, Saboteur> {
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

const positionKeeping: Record<string, Saboteur> = {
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

const risk: Record<string, Saboteur> = {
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

const screening: Record<string, Saboteur> = {
  ...ofStep('screen', SCREEN, CLOSE, 'retrieveRegulatoryComplianceAssessment'),
  'screen.hits': misreporting(CLOSE, (closure) => ({ ...closure, roundsWithAHit: [] })),
};

const POST = 'captureFinancialBookingLog';

const generalLedger: Record<string, Saboteur> = {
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
export const SABOTEURS = {
  'position-keeping': positionKeeping,
  risk,
  screening,
  'general-ledger': generalLedger,
};
