import { decimalsOf, formatMoney, type Money } from '@countersign/money';
import type { Rule } from './rule.js';

/** What an account has done before the payment that is being judged. Unwound and refused payments do not count. */
export interface Past {
  usedTodayMinor: bigint;
  paymentsWithin(seconds: number): number;
  /** How long ago it first paid this payee, if it has. */
  payeeAgeMs(): number | undefined;
}

export interface Judgement {
  verdict: 'pass' | 'refer' | 'refuse';
  rule: string | null;
  explanation: string | null;
  refusalCode: string | null;
}

/** A rule, made ready for payments in one currency. */
export interface Check {
  rule: Rule;
  explanation: string;
  catches(minor: bigint, past: Past): boolean;
}

const PASS: Judgement = { verdict: 'pass', rule: null, explanation: null, refusalCode: null };
const UNITS = Object.entries({ day: 86_400, hour: 3_600, minute: 60, second: 1 });

/** One version of the rules. */
export class RuleBook {
  private readonly ownRules: Set<string | undefined>;
  private readonly checks = new Map<string, Check[]>();

  constructor(
    readonly version: number,
    private readonly rules: Rule[],
  ) {
    this.ownRules = new Set(rules.map(({ account }) => account));
  }

  checksFor(account: string, currency: string): Check[] {
    const key = this.ownRules.has(account) ? currency + account : currency;
    let checks = this.checks.get(key);
    if (!checks) {
      const narrowest = new Map<string, Rule>();
      for (const rule of this.rules) {
        if ((rule.account ?? account) !== account || (rule.currency ?? currency) !== currency) continue;
        const other = narrowest.get(rule.id);
        if (!other || narrowness(rule) > narrowness(other)) narrowest.set(rule.id, rule);
      }
      checks = [...narrowest.values()].flatMap((rule) =>
        rule.action === 'pass' ? [] : toCheck(rule, currency),
      );
      this.checks.set(key, checks);
    }
    return checks;
  }

  /** A refusal outweighs a referral. Among equals the first rule gives the verdict, and all of them explain it. */
  judge(account: string, { minor, currency }: Money, past: Past): Judgement {
    const caught = this.checksFor(account, currency).filter((check) => check.catches(minor, past));
    const refusing = caught.filter(({ rule }) => rule.action === 'refuse');
    const deciding = refusing.length > 0 ? refusing : caught;
    const rule = deciding[0]?.rule;
    if (!rule) return PASS;
    const explanation = deciding.map((check) => check.explanation).join(' ');
    if (rule.action === 'refer') return { verdict: 'refer', rule: rule.id, explanation, refusalCode: null };
    const bySize = rule.kind === 'payment-limit' || rule.kind === 'large-payment';
    return { verdict: 'refuse', rule: rule.id, explanation, refusalCode: bySize ? 'AM02' : 'AM14' };
  }
}

function narrowness({ account, currency }: Rule): number {
  return (account === undefined ? 0 : 2) + (currency === undefined ? 0 : 1);
}

function toCheck(rule: Rule, currency: string): Check {
  const check = (payment: string, catches: Check['catches']) => {
    const consequence = rule.action === 'refer' ? "needs a person's approval" : 'is refused';
    return { rule, catches, explanation: `A payment ${payment} ${consequence}.` };
  };
  if (rule.kind === 'velocity') {
    const { count, seconds } = rule;
    return check(`beyond ${count} in ${period(seconds)}`, (_, past) => past.paymentsWithin(seconds) >= count);
  }

  const { most, least } = inMinorUnits(rule.amount, currency);
  const words = (minor: bigint) => `${formatMoney({ minor, currency }).value} ${currency}`;
  switch (rule.kind) {
    case 'payment-limit':
      return check(`of over ${words(most)}`, (minor) => minor > most);
    case 'large-payment':
      return check(`of ${words(least)} or more`, (minor) => minor >= least);
    case 'daily-limit':
      return check(
        `that takes the day's total over ${words(most)}`,
        (minor, past) => past.usedTodayMinor + minor > most,
      );
    case 'new-payee': {
      const size = least > 0n ? `of ${words(least)} or more ` : '';
      const payee = rule.seconds > 0 ? `a payee known for less than ${period(rule.seconds)}` : 'a new payee';
      return check(
        `${size}to ${payee}`,
        (minor, past) => minor >= least && (past.payeeAgeMs() ?? -1) < rule.seconds * 1000,
      );
    }
  }
}

/** A rule for all currencies can have more decimals than one of them: these are its neighbours below and above. */
function inMinorUnits(major: string, currency: string): { most: bigint; least: bigint } {
  const [whole = '', fraction = ''] = major.split('.');
  const decimals = decimalsOf(currency) ?? 0;
  const most = BigInt(whole + fraction.padEnd(decimals, '0').slice(0, decimals));
  return { most, least: /[1-9]/.test(fraction.slice(decimals)) ? most + 1n : most };
}

function period(seconds: number): string {
  const [unit, length] = UNITS.find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return `${seconds / length} ${unit}${seconds === length ? '' : 's'}`;
}
