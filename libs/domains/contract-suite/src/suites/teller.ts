import type { positionKeeping, Service } from '@countersign/contracts';
import { expectSame, wordFor } from '../expecting.js';
import { minorOf, type Trial } from '../trial.js';

export type Positions = Service<positionKeeping.PositionKeepingServiceDefinition>;

export const PAYER = 'contract-test';

/** Position Keeping's operations one item at a time, with amounts in minor units and each answer in a word. */
export class Teller {
  constructor(
    private readonly trial: Trial<Positions>,
    private readonly node = trial.one,
  ) {}

  /** Its funds are an overdraft, so that nobody's money is needed. */
  async open(overdraft = 0): Promise<string> {
    const id = this.trial.newAccountId();
    expectSame('the answer to opening an account', await this.openAs(id, 'Contract Test', overdraft), 'done');
    return id;
  }

  async openAs(id: string, name: string, overdraft: number): Promise<string> {
    const { currency } = this.trial;
    const accounts = [
      { id, name, currency, debitableBy: [PAYER], overdraftLimit: this.trial.amount(overdraft) },
    ];
    return wordFor((await this.node.initiateFinancialPositionLog({ accounts, actor: PAYER })).outcomes[0]);
  }

  reservation(correlationId: string, debtorAccount: string, minor: number): positionKeeping.NewReservation {
    const amount = this.trial.amount(minor);
    return { correlationId, debtorAccount, amount, initiator: '', creditAccount: '', retryTailMs: 26_500 };
  }

  async reserve(
    id: string,
    from: string,
    minor: number,
    more: Partial<positionKeeping.NewReservation> = {},
  ): Promise<string> {
    const reservations = [{ ...this.reservation(id, from, minor), ...more }];
    return wordFor((await this.node.initiateReservation({ reservations })).outcomes[0]);
  }

  /** Returns the CorrelationID of a new reservation. */
  async reserved(from: string, minor: number): Promise<string> {
    const id = this.trial.newId();
    expectSame('the answer to a reservation', await this.reserve(id, from, minor), 'done');
    return id;
  }

  async release(id: string): Promise<string> {
    return wordFor((await this.node.controlReservation({ correlationIds: [id] })).outcomes[0]);
  }

  async book(correlationId: string, creditAccount: string, notAfter?: Date): Promise<string> {
    const bookings = [{ correlationId, creditAccount, notAfter }];
    return wordFor((await this.node.captureBooking({ bookings })).outcomes[0]);
  }

  /** If it is too late, the account that was credited. */
  async bar(id: string): Promise<string> {
    const [outcome] = (await this.node.controlBooking({ correlationIds: [id] })).outcomes;
    return outcome && outcome.bookedTo !== '' ? outcome.bookedTo : wordFor(outcome);
  }

  async move(from: string, to: string, minor: number): Promise<void> {
    expectSame('the answer to a booking', await this.book(await this.reserved(from, minor), to), 'done');
  }

  async control(accountId: string, action: string, allowCredits?: boolean): Promise<void> {
    const reason = 'Contract test';
    await this.node.controlFinancialPositionLog({ accountId, action, actor: PAYER, reason, allowCredits });
  }

  async expectPosition(id: string, booked: number, reserved: number): Promise<void> {
    const [account] = (await this.node.retrieveFinancialPositionLog({ accountIds: [id] })).accounts;
    const found = { booked: minorOf(account?.booked), reserved: minorOf(account?.reserved) };
    expectSame(`the position of ${id}, in minor units,`, found, { booked, reserved });
  }
}
