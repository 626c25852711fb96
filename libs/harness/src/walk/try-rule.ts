import type { Rule } from '../access/rules.js';
import { EVERYBODY, type Tokens } from './callers.js';
import type { Answer, Operation } from './operation.js';
import type { Things } from './things.js';

/** Calls as everybody, and says who was treated otherwise than the rule has it. */
export async function breachesOf(
  rule: Rule,
  call: Operation,
  tokens: Tokens,
  things: Things,
): Promise<string[]> {
  const versatile = {
    name: 'an auditor with every role',
    token: tokens.auditorWithEveryRole,
    may: rule.who.includes('auditor'),
  };
  const callers = [
    ...EVERYBODY.map((who) => ({ name: who, token: tokens.of[who], may: rule.who.includes(who) })),
    ...(rule.shows === undefined ? [versatile] : []),
  ];
  const breaches: string[] = [];
  for (const { name, token, may } of callers) {
    const ids = rule.on ? await things.get(rule.on) : {};
    const request = rule.request?.(ids) ?? {};
    const answer = await call(token, { ...request, params: { ...ids, ...request.params } });
    const outcome = outcomeOf(rule, answer, ids);
    if (outcome === 'let in' && rule.on && rule.spends) things.forget(rule.on);
    if (outcome !== (may ? 'let in' : 'kept out'))
      breaches.push(
        `${name} was ${outcome}, on ${rule.on ?? 'nothing'}: ${answer.status} ${answer.text.slice(0, 200)}`,
      );
  }
  return breaches;
}

function outcomeOf({ on, shows }: Rule, { status, text }: Answer, ids: Record<string, string>): string {
  if (status === 403) return 'kept out';
  if (status === 401 || status >= 500) return 'failed';
  // With nothing real to act on, any other refusal comes from behind the door.
  if (!on) return 'let in';
  if (status >= 300) return status === 404 ? 'kept out' : 'failed';
  return shows === undefined || text.includes(ids[shows] ?? shows) ? 'let in' : 'kept out';
}
