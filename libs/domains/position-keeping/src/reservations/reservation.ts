/** All that was ever asked under one CorrelationID, with each answer. */
export interface Reservation {
  correlationId: string;
  /** Of the request to reserve; null until there is one. */
  digest: string | null;
  debtorAccount: string | null;
  currency: string | null;
  amountMinor: bigint | null;
  refusal: string | null;
  reservedAt: Date | null;
  releasedAt: Date | null;
  /** Named by the request to book; null until there is one. */
  creditAccount: string | null;
  bookingRefusal: string | null;
  bookedAt: Date | null;
  barredAt: Date | null;
}

export type Granted = Reservation & { debtorAccount: string; currency: string; amountMinor: bigint };

export function blankReservation(correlationId: string): Reservation {
  return {
    correlationId,
    digest: null,
    debtorAccount: null,
    currency: null,
    amountMinor: null,
    refusal: null,
    reservedAt: null,
    releasedAt: null,
    creditAccount: null,
    bookingRefusal: null,
    bookedAt: null,
    barredAt: null,
  };
}

export function bookedTo({ creditAccount, bookingRefusal }: Reservation): string | null {
  return bookingRefusal === null ? creditAccount : null;
}

export function isHeld(reservation: Reservation): reservation is Granted {
  const { digest, refusal, releasedAt } = reservation;
  return digest !== null && refusal === null && !releasedAt && bookedTo(reservation) === null;
}
