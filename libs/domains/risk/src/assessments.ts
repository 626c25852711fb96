import type { risk } from '@countersign/contracts';
import { conflict, refusedBy, undone, type ChangeSet } from '@countersign/domain-kit';
import type { Money } from '@countersign/money';
import type { History } from './history.js';
import type { Judgement, RuleBook } from './rules/rule-book.js';

export interface Payment {
  kind: 'assess';
  correlationId: string;
  debtorAccount: string;
  /** Stands for the debtor's account and the creditor's together. */
  payee: string;
  amount: Money;
  /** The bank's day, as YYYY-MM-DD. */
  day: string;
}

export type Command = Payment | { kind: 'give-back' | 'approve'; correlationId: string };

/** Amounts are minor units in a string. Where the undo came first, only the id and `givenBackAt` are set. */
export interface Assessment extends Partial<Judgement> {
  correlationId: string;
  debtorAccount?: string;
  payee?: string;
  usageKey?: string;
  amount?: string;
  rulesVersion?: number;
  assessedAt?: string;
  approved?: boolean;
  givenBackAt?: string;
}

export interface Usage {
  key: string;
  used: string;
}

export interface Limits {
  assessments: ChangeSet<Assessment>;
  usage: ChangeSet<Usage>;
  history: History;
  rules: RuleBook;
  /** In ISO 8601. */
  now: string;
}

const DAY_LENGTH = 'YYYY-MM-DD'.length;

export function usageKeyOf({ day, debtorAccount, amount }: Payment): string {
  return `${day} ${amount.currency} ${debtorAccount}`;
}

export function usesLimit(assessment: Assessment): assessment is Required<Assessment> {
  return (assessment.verdict === 'pass' || assessment.verdict === 'refer') && !assessment.givenBackAt;
}

/** Answers one command, and notes in `limits` what it changes. */
export function decide(command: Command, limits: Limits): Partial<risk.Verdict> {
  const { correlationId } = command;
  const recorded = limits.assessments.get(correlationId);
  switch (command.kind) {
    case 'assess':
      if (!recorded) return answerOf(assess(command, limits));
      return recorded.verdict && !isRepeat(command, recorded) ? conflict : answerOf(recorded);
    case 'approve':
      if (recorded?.verdict === 'refer') limits.assessments.put({ ...recorded, approved: true });
      return {};
    case 'give-back':
      // To the day on which it was used, which need not be today.
      if (recorded && usesLimit(recorded)) use(limits, recorded.usageKey, -BigInt(recorded.amount));
      if (!recorded?.givenBackAt)
        limits.assessments.put({ ...recorded, correlationId, givenBackAt: limits.now });
      return {};
  }
}

function assess(payment: Payment, limits: Limits): Assessment {
  const { correlationId, debtorAccount, payee, amount } = payment;
  const { history, rules, now } = limits;
  const usageKey = usageKeyOf(payment);
  const judgement = rules.judge(debtorAccount, amount, {
    usedTodayMinor: usedOf(limits, usageKey),
    paymentsWithin: (seconds) => history.paymentsWithin(debtorAccount, seconds),
    payeeAgeMs: () => history.payeeAgeMs(payee),
  });
  const assessment = {
    correlationId,
    debtorAccount,
    payee,
    usageKey,
    amount: amount.minor.toString(),
    rulesVersion: rules.version,
    assessedAt: now,
    ...judgement,
  };
  limits.assessments.put(assessment);
  if (judgement.verdict !== 'refuse') {
    use(limits, usageKey, amount.minor);
    history.add(payment, judgement.verdict);
  }
  return assessment;
}

function isRepeat(payment: Payment, { payee, amount, usageKey }: Assessment): boolean {
  // It may be repeated on another day.
  const sameMoney =
    amount === payment.amount.minor.toString() &&
    usageKey?.slice(DAY_LENGTH) === usageKeyOf(payment).slice(DAY_LENGTH);
  return sameMoney && payee === payment.payee;
}

function answerOf({ verdict, refusalCode, givenBackAt }: Assessment): Partial<risk.Verdict> {
  if (refusalCode) return refusedBy(refusalCode);
  return givenBackAt ? undone : { referred: verdict === 'refer' };
}

function usedOf(limits: Limits, key: string): bigint {
  return BigInt(limits.usage.get(key)?.used ?? 0);
}

function use(limits: Limits, key: string, minor: bigint): void {
  limits.usage.put({ key, used: (usedOf(limits, key) + minor).toString() });
}
