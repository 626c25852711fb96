import type { JsonObject } from '@countersign/bpmn';
import { wordsOf } from '@countersign/engine';
import { z } from 'zod';

const MAX_PARTIES = 50;
const MAX_LENGTH = 255;

const payment = z.object({
  creditorName: z.string(),
  creditorAccount: z.string(),
  creditorAgent: z.string().nullish(),
});
const matches = z.array(z.object({ field: z.string(), screenedText: z.string() }));

/**
 * Whom a review is about: the creditor by account and by name, and each party whose name met a watchlist. Names are
 * equal whatever their case, accents, punctuation and order of words.
 */
export function partiesOf(facts: JsonObject): string[] {
  const creditor = payment.safeParse(facts.payment).data;
  const screened = (matches.safeParse(facts.matches).data ?? []).filter(
    ({ field }) => field !== 'remittance',
  );
  const names = [creditor?.creditorName ?? '', ...screened.map(({ screenedText }) => screenedText)]
    .map((name) => wordsOf(name).sort().join(' '))
    .filter(Boolean);
  const parties = [...new Set(names)].map((name) => `name ${name}`);
  if (creditor) {
    // Only an IBAN names its bank.
    const bank = /^[A-Z]{2}\d\d/.test(creditor.creditorAccount) ? '' : (creditor.creditorAgent ?? '');
    parties.unshift(`account ${JSON.stringify([creditor.creditorAccount, bank])}`);
  }
  return parties.slice(0, MAX_PARTIES).map((party) => party.slice(0, MAX_LENGTH).toWellFormed());
}
