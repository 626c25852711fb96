import { formatMoney, fromMajor, type Money } from '@countersign/money';

export interface RuleSet {
  version: number;
  referFromMajor: bigint;
  dailyLimitMajor: bigint;
}

export interface Judgement {
  verdict: 'pass' | 'refer' | 'refuse';
  rule: string | null;
  explanation: string | null;
}

export function judge(amount: Money, usedTodayMinor: bigint, rules: RuleSet): Judgement {
  const dailyLimit = fromMajor(rules.dailyLimitMajor, amount.currency);
  if (usedTodayMinor + amount.minor > dailyLimit.minor) {
    const explanation = `An account may pay ${inWords(dailyLimit)} a day.`;
    return { verdict: 'refuse', rule: 'daily-limit', explanation };
  }
  const referFrom = fromMajor(rules.referFromMajor, amount.currency);
  if (amount.minor >= referFrom.minor) {
    const explanation = `A payment of ${inWords(referFrom)} or more needs a person's approval.`;
    return { verdict: 'refer', rule: 'large-payment', explanation };
  }
  return { verdict: 'pass', rule: null, explanation: null };
}

function inWords(money: Money): string {
  return `${formatMoney(money).value} ${money.currency}`;
}
