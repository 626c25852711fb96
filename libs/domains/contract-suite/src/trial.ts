import { randomBytes } from 'node:crypto';
import type { domain } from '@countersign/contracts';
import { formatMoney, type Amount } from '@countersign/money';
import { MARK } from './marks.js';

export interface TrialOptions<Service> {
  /** With a second node, each race is run across the two. */
  nodes: [Service, Service?];
  currency: string;
  /** A name on a list that is already loaded. The suite loads none. */
  listedName?: string | undefined;
  /** How long a reservation is left alone, to see whether it lapses. */
  holdMs: number;
}

/** One run of a suite. It makes names that no other run has, and remembers them so as to tidy up. */
export class Trial<Service> {
  readonly prefix = `${MARK}${randomBytes(5).toString('hex')}-`;
  readonly one: Service;
  readonly two: Service;
  readonly currency: string;
  readonly listedName: string | undefined;
  readonly holdMs: number;
  readonly ids: string[] = [];
  readonly accountIds: string[] = [];

  constructor({ nodes: [one, two = one], currency, listedName, holdMs }: TrialOptions<Service>) {
    this.one = one;
    this.two = two;
    this.currency = currency;
    this.listedName = listedName;
    this.holdMs = holdMs;
  }

  /** Each sorts after the one before. */
  newId(): string {
    const id = this.prefix + String(this.ids.length).padStart(5, '0');
    this.ids.push(id);
    return id;
  }

  newIds(count: number): string[] {
    return Array.from({ length: count }, () => this.newId());
  }

  newAccountId(): string {
    const id = `${this.prefix}A${this.accountIds.length}`;
    this.accountIds.push(id);
    return id;
  }

  /** In minor units, so that little money moves. */
  amount(minor: number): Amount {
    return formatMoney({ minor: BigInt(minor), currency: this.currency });
  }
}

export function minorOf(amount: Amount | undefined): number {
  return Number(amount?.value.replace('.', ''));
}

export function selecting(correlationIds: string[]): domain.Selection {
  return { correlationIds, after: '', upTo: '', limit: 0 };
}
