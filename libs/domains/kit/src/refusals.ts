import { domain } from '@countersign/contracts';

export type Outcome = domain.Outcome;

type Refused = { refusal: domain.Refusal };

export const done: Outcome = { refusal: undefined };

/** A rule of the domain says no, for this ISO 20022 reason. */
export function refusedBy(reasonCode: string): Refused {
  return { refusal: { cause: domain.RefusalCause.RULE, reasonCode, detail: '' } };
}

export const undone: Refused = {
  refusal: { cause: domain.RefusalCause.UNDONE, reasonCode: 'DS02', detail: 'This step has been undone.' },
};

export const conflict: Refused = {
  refusal: {
    cause: domain.RefusalCause.CONFLICT,
    reasonCode: 'AM05',
    detail: 'This key was used before, with other content.',
  },
};

export function invalid(detail: string): Refused {
  return { refusal: { cause: domain.RefusalCause.INVALID, reasonCode: 'FF01', detail } };
}
