import assert from 'node:assert';
import type { positionKeeping } from '@countersign/contracts';
import { conflict, digestOf, refusedBy, undone, type ChangeSet } from '@countersign/domain-kit';
import { parseInternalAccount, type Money } from '@countersign/money';
import { availableMinor, internalPosition, whyClosedTo, type Position } from '../accounts/position.js';
import { blankReservation, bookedTo, isHeld, type Granted, type Reservation } from './reservation.js';

export type Command = { correlationId: string } & (
  | { kind: 'reserve'; debtorAccount: string; amount: Money; initiator: string; creditAccount: string }
  | { kind: 'book'; creditAccount: string; notAfter?: Date | undefined }
  | { kind: 'release' }
  | { kind: 'bar' }
);

export type Answer = Partial<positionKeeping.BarOutcome>;

export interface Books {
  reservations: ChangeSet<Reservation>;
  positions: ChangeSet<Position>;
  now: Date;
}

/** Answers one command, and notes in `books` what it changes. */
export function decide(command: Command, books: Books): Answer {
  const reservation =
    books.reservations.get(command.correlationId) ?? blankReservation(command.correlationId);
  switch (command.kind) {
    case 'reserve':
      return reserve(command, reservation, books);
    case 'book':
      return book(command, reservation, books);
    case 'release':
      return release(reservation, books);
    case 'bar':
      return bar(reservation, books);
  }
}

function reserve(command: Command & { kind: 'reserve' }, reservation: Reservation, books: Books): Answer {
  const { debtorAccount, amount, initiator, creditAccount } = command;
  const digest = digestOf(debtorAccount, amount.minor, amount.currency, initiator, creditAccount);
  if (reservation.digest !== null && reservation.digest !== digest) return conflict;
  if (reservation.refusal !== null) return refusedBy(reservation.refusal);
  if (reservation.releasedAt) return undone;
  if (reservation.digest !== null) return {};

  const refusal = whyNotReserve(command, books);
  const { minor: amountMinor, currency } = amount;
  books.reservations.put({
    ...reservation,
    digest,
    debtorAccount,
    currency,
    amountMinor,
    refusal,
    reservedAt: books.now,
  });
  if (refusal !== null) return refusedBy(refusal);
  move(books, debtorAccount, { reserved: amountMinor });
  return {};
}

function whyNotReserve(command: Command & { kind: 'reserve' }, books: Books): string | null {
  const { debtorAccount, amount, initiator, creditAccount } = command;
  const debtor = positionOf(books, debtorAccount);
  if (!debtor) return 'AC02';
  if (initiator !== '' && !debtor.debitableBy.includes(initiator)) return 'AG01';
  if (debtor.currency !== amount.currency) return 'AM03';
  const closed = whyClosedTo('debits', debtor);
  if (closed !== null) return closed;
  const unlimited = parseInternalAccount(debtorAccount)?.purpose === 'deposits';
  if (!unlimited && availableMinor(debtor) < amount.minor) return 'AM04';
  return creditAccount === '' ? null : whyNotCredit(positionOf(books, creditAccount), amount.currency);
}

function whyNotCredit(creditor: Position | undefined, currency: string): string | null {
  if (!creditor) return 'AC03';
  return creditor.currency === currency ? whyClosedTo('credits', creditor) : 'AM03';
}

function book(command: Command & { kind: 'book' }, reservation: Reservation, books: Books): Answer {
  const { creditAccount } = command;
  if (reservation.creditAccount !== null) {
    if (reservation.creditAccount !== creditAccount) return conflict;
    return reservation.bookingRefusal === null ? {} : refusedBy(reservation.bookingRefusal);
  }
  if (reservation.barredAt ?? reservation.releasedAt) return undone;

  const refuse = (bookingRefusal: string) => {
    books.reservations.put({ ...reservation, creditAccount, bookingRefusal, bookedAt: books.now });
    return refusedBy(bookingRefusal);
  };
  if (!isHeld(reservation)) return refuse('AM04');
  const refusal = whyNotBook(command, reservation, books);
  if (refusal !== null) return refuse(refusal);

  const { debtorAccount, amountMinor } = reservation;
  books.reservations.put({ ...reservation, creditAccount, bookedAt: books.now });
  move(books, debtorAccount, { reserved: -amountMinor, booked: -amountMinor });
  move(books, creditAccount, { booked: amountMinor });
  return {};
}

function whyNotBook(
  { creditAccount, notAfter }: Command & { kind: 'book' },
  { debtorAccount, currency }: Granted,
  books: Books,
): string | null {
  if (notAfter && books.now > notAfter) return 'AB03';
  // A freeze stops a payment that was accepted before it. Nothing may stop a block, which has no way back.
  const blocking = parseInternalAccount(creditAccount)?.purpose === 'blocked-funds';
  return (
    (blocking ? null : whyClosedTo('debits', loaded(books, debtorAccount))) ??
    whyNotCredit(positionOf(books, creditAccount), currency)
  );
}

function release(reservation: Reservation, books: Books): Answer {
  if (bookedTo(reservation) !== null) return refusedBy('DS03');
  if (isHeld(reservation)) move(books, reservation.debtorAccount, { reserved: -reservation.amountMinor });
  if (!reservation.releasedAt) books.reservations.put({ ...reservation, releasedAt: books.now });
  return {};
}

function bar(reservation: Reservation, books: Books): Answer {
  const credited = bookedTo(reservation);
  if (credited !== null) return { bookedTo: credited };
  if (!reservation.barredAt) books.reservations.put({ ...reservation, barredAt: books.now });
  return {};
}

function positionOf(books: Books, id: string): Position | undefined {
  return books.positions.get(id) ?? internalPosition(id);
}

function loaded(books: Books, id: string): Position {
  const position = positionOf(books, id);
  assert(position, 'Expected the account of a reservation to be loaded, but it is not.');
  return position;
}

function move(books: Books, id: string, { booked = 0n, reserved = 0n }): void {
  const position = loaded(books, id);
  books.positions.put({
    ...position,
    bookedMinor: position.bookedMinor + booked,
    reservedMinor: position.reservedMinor + reserved,
  });
}
