/** All that was ever asked under one CorrelationID, with each answer. */
export interface Reservation {
  correlationId: string;
  /** Of the request to reserve; null until there is one. */
  digest: string | null;
  debtorAccount: string | null;
  currency: string | null;
  amountMinor: bigint | null;
  refusal: string | null;
  released: boolean;
  /** Named by the request to book; null until there is one. */
  creditAccount: string | null;
  bookingRefusal: string | null;
  barred: boolean;
}

export interface Position {
  id: string;
  currency: string;
  debitableBy: string[];
  bookedMinor: bigint;
  reservedMinor: bigint;
}

type Granted = Reservation & { debtorAccount: string; currency: string; amountMinor: bigint };

export function blankReservation(correlationId: string): Reservation {
  return {
    correlationId,
    digest: null,
    debtorAccount: null,
    currency: null,
    amountMinor: null,
    refusal: null,
    released: false,
    creditAccount: null,
    bookingRefusal: null,
    barred: false,
  };
}

export function bookedTo({ creditAccount, bookingRefusal }: Reservation): string | null {
  return bookingRefusal === null ? creditAccount : null;
}

export function isHeld(reservation: Reservation): reservation is Granted {
  const { digest, refusal, released } = reservation;
  return digest !== null && refusal === null && !released && bookedTo(reservation) === null;
}
