import { Refusal, type FieldProblem, type RefusalKind } from '@countersign/runtime';

const KINDS = {
  'task-closed': 'not-found',
  taken: 'conflict',
  delegated: 'conflict',
  'not-delegated': 'conflict',
  'different-person': 'forbidden',
  initiator: 'forbidden',
  'not-candidate': 'forbidden',
  'not-reviewer': 'forbidden',
  'not-allowed': 'forbidden',
  'read-only': 'forbidden',
} as const satisfies Record<string, RefusalKind>;

export interface WhyNot {
  code: keyof typeof KINDS;
  message: string;
}

/** A refusal by one of the engine's rules, with a code that a program can act on. */
export class Denial extends Refusal {
  readonly code: WhyNot['code'];

  constructor({ code, message }: WhyNot) {
    super(KINDS[code], message);
    this.code = code;
  }
}

export function notAllowed(message: string): Denial {
  return new Denial({ code: 'not-allowed', message });
}

/** Also the answer for what the caller may not see, so that its existence is not given away. */
export function notFound(what: string, id: string): Refusal {
  return new Refusal('not-found', `Could not find a ${what} with id '${id.slice(0, 100)}'.`);
}

export function refuseProblems(problems: FieldProblem[]): void {
  if (problems.length === 0) return;
  const first = problems.slice(0, 50);
  throw new Refusal('invalid', first.map(({ field, message }) => `${field}: ${message}`).join('; '), first);
}
