import type { risk } from '@countersign/contracts';
import { conflict, digestOf, refusedBy, undone, type ChangeSet } from '@countersign/domain-kit';
import type { Money } from '@countersign/money';
import { judge, type Judgement, type RuleSet } from './rules.js';

export type Command = { correlationId: string } & (
  { kind: 'assess'; debtorAccount: string; amount: Money } | { kind: 'give-back' }
);

/** Amounts are minor units in a string. Where the undo came first, only the id and `givenBack` are set. */
export interface Assessment extends Partial<Judgement> {
  correlationId: string;
  givenBack: boolean;
  digest?: string | null;
  usageKey?: string;
  amount?: string;
  rulesVersion?: number;
}

export interface Usage {
  key: string;
  used: string;
}

export interface Limits {
  assessments: ChangeSet<Assessment>;
  usage: ChangeSet<Usage>;
  rules: RuleSet;
  now: Date;
}

export function usageKeyOf({ debtorAccount, amount }: Command & { kind: 'assess' }, now: Date): string {
  return `${now.toISOString().slice(0, 10)} ${amount.currency} ${debtorAccount}`;
}

export function usesLimit(assessment: Assessment): assessment is Required<Assessment> {
  return (assessment.verdict === 'pass' || assessment.verdict === 'refer') && !assessment.givenBack;
}

/** Answers one command, and notes in `limits` what it changes. */
export function decide(command: Command, limits: Limits): Partial<risk.Verdict> {
  const { correlationId } = command;
  const recorded = limits.assessments.get(correlationId);
  if (command.kind === 'give-back') {
    // To the day on which it was used, which need not be today.
    if (recorded && usesLimit(recorded)) use(limits, recorded.usageKey, -BigInt(recorded.amount));
    if (!recorded?.givenBack) limits.assessments.put({ ...recorded, correlationId, givenBack: true });
    return {};
  }

  const { debtorAccount, amount } = command;
  const digest = digestOf(debtorAccount, amount.minor, amount.currency);
  if (recorded) return recorded.digest && recorded.digest !== digest ? conflict : answerOf(recorded);

  const usageKey = usageKeyOf(command, limits.now);
  const assessment = {
    correlationId,
    digest,
    usageKey,
    amount: amount.minor.toString(),
    ...judge(amount, usedOf(limits, usageKey), limits.rules),
    rulesVersion: limits.rules.version,
    givenBack: false,
  };
  limits.assessments.put(assessment);
  if (assessment.verdict !== 'refuse') use(limits, usageKey, amount.minor);
  return answerOf(assessment);
}

function answerOf({ verdict, givenBack }: Assessment): Partial<risk.Verdict> {
  if (verdict === 'refuse') return refusedBy('AM14');
  return givenBack ? undone : { referred: verdict === 'refer' };
}

function usedOf(limits: Limits, key: string): bigint {
  return BigInt(limits.usage.get(key)?.used ?? 0);
}

function use(limits: Limits, key: string, minor: bigint): void {
  limits.usage.put({ key, used: (usedOf(limits, key) + minor).toString() });
}
