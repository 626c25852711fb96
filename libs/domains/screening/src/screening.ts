import type { Service, screening as contract } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { answerEach, inLanes } from '@countersign/domain-kit';
import { Refusal, correlationId, parseOrRefuse } from '@countersign/runtime';
import { applyCommands, findAssessments, type Command } from './assessments.js';
import { Clearances } from './clearances/clearances.js';
import { clearanceQuery, newClearance, revocation, useQuery } from './clearances/requests.js';
import { ListsInForce } from './lists/lists-in-force.js';
import { differenceQuery, watchlistDecision, watchlistQuery, watchlistUpdate } from './lists/requests.js';
import { Watchlists } from './lists/watchlists.js';
import { Screening1798761600004 } from './migration.js';
import { paymentToScreen, screenedText } from './requests.js';
import { Searches } from './searches.js';
import { NO_LIST_REQUIRED, type ScreeningSettings } from './settings.js';

export const screeningSchema = { schema: 'screening', migrations: [Screening1798761600004] };

const MAX_SHOWN_MATCHES = 100;
/** A payment with a longer text is searched before it joins a batch, so that it keeps no other waiting. */
const LONGEST_TEXT_IN_A_BATCH = 140;

export function screening(
  db: Database,
  clock: () => Date = () => new Date(),
  given: Partial<ScreeningSettings> = {},
): Service<contract.ScreeningServiceDefinition> {
  const settings = { ...NO_LIST_REQUIRED, ...given };
  const inForce = new ListsInForce(settings, clock);
  const watchlists = new Watchlists(db, inForce, clock);
  const clearances = new Clearances(db, settings.CLEARANCE_MS, clock);
  const searches = new Searches();
  const gathered = inLanes(
    (command: Command) => command.correlationId,
    async (commands) => {
      const texts = commands.flatMap((command) => (command.kind === 'screen' ? [command.texts] : []));
      await searches.ahead(await inForce.lastUsed(), texts);
      return db.contendedTransaction((tx) => applyCommands(tx, commands, inForce, searches, clock()));
    },
  );

  async function apply(command: Command, among: number) {
    if (command.kind === 'screen' && command.texts.some(({ text }) => text.length > LONGEST_TEXT_IN_A_BATCH))
      await searches.ahead(await inForce.lastUsed(), [command.texts]);
    const answer = await gathered(command, among);
    if ('problems' in answer) throw cannotScreen(answer.problems);
    return answer;
  }

  const clear: contract.Verdict = { refusal: undefined, hit: false };
  const closed: contract.Closure = { refusal: undefined, roundsWithAHit: [] };
  return {
    evaluateRegulatoryComplianceAssessment: async ({ payments }) => ({
      verdicts: await answerEach(payments, paymentToScreen, clear, (payment, among) =>
        apply({ kind: 'screen', ...payment }, among),
      ),
    }),
    controlRegulatoryComplianceAssessment: async ({ correlationIds }) => ({
      closures: await answerEach(correlationIds, correlationId, closed, (id, among) =>
        apply({ kind: 'close', correlationId: id }, among),
      ),
    }),
    retrieveRegulatoryComplianceAssessment: async ({ selection }) => ({
      assessments: await findAssessments(db, selection),
    }),
    async evaluateText(request) {
      const text = parseOrRefuse(screenedText, request.text);
      const { matcher, problems } = await inForce.get(db);
      const texts = [text];
      await searches.ahead(matcher, [texts]);
      const matches = searches.matchesOf(texts, matcher).slice(0, MAX_SHOWN_MATCHES);
      // A match is worth knowing of whatever is missing. That there is none is not.
      if (matches.length === 0 && problems.length > 0) throw cannotScreen(problems);
      return { matches };
    },

    updateWatchlist: async (request) => ({
      list: await watchlists.replace(parseOrRefuse(watchlistUpdate, request)),
    }),
    controlWatchlist: async (request) => ({
      list: await watchlists.decide(parseOrRefuse(watchlistDecision, request)),
    }),
    retrieveWatchlists: async (request) => watchlists.find(parseOrRefuse(watchlistQuery, request)),
    retrieveWatchlistDifference: async (request) => ({
      changes: await watchlists.difference(parseOrRefuse(differenceQuery, request)),
    }),

    async initiateClearance(request) {
      await clearances.remember(parseOrRefuse(newClearance, request));
      return {};
    },
    controlClearance: async (request) => ({
      clearance: await clearances.revoke(parseOrRefuse(revocation, request)),
    }),
    retrieveClearances: async (request) => ({
      clearances: await clearances.find(parseOrRefuse(clearanceQuery, request)),
    }),
    retrieveClearanceUses: async (request) => ({
      uses: await clearances.usesOf(parseOrRefuse(useQuery, request)),
    }),
  };
}

function cannotScreen(problems: contract.ListProblem[]): Refusal {
  const causes = problems.map(({ source, problem }) =>
    source ? `The required watchlist ${source} is ${problem}.` : 'No watchlist is loaded.',
  );
  return new Refusal('unavailable', `${causes.join(' ')} Nobody can be cleared until a list is imported.`);
}
