import {
  NO_TOKEN,
  type Operation,
  type Request,
  type Rule,
  type Table,
  type Things,
  type Tokens,
  type Who,
} from '@countersign/harness';
import { namesIn, type Trial } from '../timing.js';
import type { Fields, Rows } from './rows.js';

/** A domain answers a refusal, and a saga its rejection, with a status of success. */
const REFUSED = /"refusal":|^\{("\w+":\{)?"correlationId":"[^"]+",("\w+":"\w+",)?"status":"rejected"/;
const READS = /^(GET|Health\.)|\.(Retrieve|List|Search)/;

export interface Service {
  operations: Map<string, Operation>;
  tokens: Tokens;
}

/** Resolves to the answer's text, and rejects unless the call has succeeded. */
export async function succeed(
  { operations, tokens }: Service,
  name: string,
  who: Who,
  request: Request,
): Promise<string> {
  const operation = operations.get(name);
  if (!operation) throw new Error('The service has no such operation.');
  const { status, text } = await operation(tokens.of[who], request);
  if (status >= 300 || (!READS.test(name) && REFUSED.test(text)))
    throw new Error(`It answered ${status} ${text}`);
  return text;
}

export function trialsOfRows<Context>(service: Service, rows: Rows<Context>, context: Context): Trial[] {
  return Object.entries(rows).flatMap(([key, [who, ask]]) =>
    namesIn(key).map((name) => ({
      ...name,
      async prepare() {
        const request = requestOf(name.operation, { ...(await ask?.(context)) });
        return () => succeed(service, name.operation, who, request);
      },
    })),
  );
}

/**
 * The access table has a valid request for each rule that it tries on a real thing, and a read needs no more than a
 * role. Rows go before both, unless they are variants.
 */
export function trialsOfAccess(service: Service, table: Table, rows: Trial[], things: Things[]): Trial[] {
  const done = new Set(rows.filter(({ variant }) => !variant).map(({ operation }) => operation));
  return Object.entries(table).flatMap(([operation, row]): Trial[] => {
    if (done.has(operation)) return [];
    const [rule]: Rule[] = row === NO_TOKEN ? [{ who: ['stranger'] }] : [row].flat();
    const who = rule?.who.at(-1);
    if (!rule || !who || !(rule.on || READS.test(operation))) return [];
    const prepare: Trial['prepare'] = async (round) => {
      const turn = things[round % things.length];
      const ids = (rule.on && (await turn?.get(rule.on))) ?? {};
      if (rule.on && rule.spends) turn?.forget(rule.on);
      const request = rule.request?.(ids);
      return () => succeed(service, operation, who, { ...request, params: { ...ids, ...request?.params } });
    };
    return [{ operation, prepare }];
  });
}

function requestOf(operation: string, { body, headers, ...fields }: Fields): Request {
  if (!operation.includes(' ')) return { body: fields };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined) as [string, string][];
  const isInPath = ([name]: [string, string]) => operation.split(/[/-]/).includes(`:${name}`);
  const [params, rest] = [
    Object.fromEntries(given.filter(isInPath)),
    given.filter((field) => !isInPath(field)),
  ];
  if (operation.startsWith('GET')) return { params, query: String(new URLSearchParams(rest)) };
  return {
    params,
    headers: headers as Request['headers'],
    body: body ?? (rest.length > 0 ? Object.fromEntries(rest) : undefined),
  };
}
