import type { domain, positionKeeping } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { ChangeSet, selecting } from '@countersign/domain-kit';
import { formatMoney } from '@countersign/money';
import { bookedTo, isHeld, type Position, type Reservation } from './reservation.js';
import { decide, type Answer, type Command } from './rules.js';

type ReservationRow = Omit<Reservation, 'amountMinor'> & { amountMinor: string | null };
type PositionRow = Pick<Position, 'id' | 'currency' | 'debitableBy'> & { booked: string; reserved: string };

const SELECT = `
  SELECT correlation_id AS "correlationId", digest, debtor_account AS "debtorAccount", currency,
    amount AS "amountMinor", refusal, released, credit_account AS "creditAccount",
    booking_refusal AS "bookingRefusal", barred
  FROM reservation`;

// Reservations before accounts, and each in sorted order, so that accounts which pay each other cannot deadlock.
const lockReservations = sql<ReservationRow>(
  `${SELECT} WHERE correlation_id = ANY ($1) ORDER BY correlation_id FOR UPDATE`,
);
const lockPositions = sql<PositionRow>(`
  SELECT id, currency, debitable_by AS "debitableBy", booked, reserved FROM account
  WHERE id = ANY ($1::text[] || ARRAY(SELECT debtor_account FROM reservation WHERE correlation_id = ANY ($2)))
  ORDER BY id FOR UPDATE`);

const RESERVATIONS = `r("correlationId" text, digest text, "debtorAccount" text, currency text, "amountMinor" bigint,
  refusal text, released boolean, "creditAccount" text, "bookingRefusal" text, barred boolean)`;
const POSITIONS = 'p(id text, currency text, "bookedMinor" numeric, "reservedMinor" numeric)';

const save = sql(`
  WITH new_reservations AS (
    INSERT INTO reservation SELECT * FROM json_to_recordset($1) ${RESERVATIONS}
  ), changed_reservations AS (
    INSERT INTO reservation SELECT * FROM json_to_recordset($2) ${RESERVATIONS}
    ON CONFLICT (correlation_id) DO UPDATE SET
      digest = excluded.digest, debtor_account = excluded.debtor_account, currency = excluded.currency,
      amount = excluded.amount, refusal = excluded.refusal, released = excluded.released,
      credit_account = excluded.credit_account, booking_refusal = excluded.booking_refusal,
      barred = excluded.barred, changed_at = now()
  ), new_internal_accounts AS (
    INSERT INTO account (id, name, currency, debitable_by, booked, reserved)
    SELECT id, id, currency, '{}', "bookedMinor", "reservedMinor" FROM json_to_recordset($3) ${POSITIONS}
  )
  INSERT INTO account (id, name, currency, debitable_by, booked, reserved)
  SELECT id, id, currency, '{}', "bookedMinor", "reservedMinor" FROM json_to_recordset($4) ${POSITIONS}
  ON CONFLICT (id) DO UPDATE SET booked = excluded.booked, reserved = excluded.reserved`);

/** Locks what the commands touch, decides each in turn, and writes once. */
export async function applyCommands(
  tx: Transaction,
  commands: Command[],
  clock: () => Date,
): Promise<Answer[]> {
  const ids = commands.map(({ correlationId }) => correlationId);
  const accounts = commands.flatMap((command) => [
    ...('debtorAccount' in command ? [command.debtorAccount] : []),
    ...('creditAccount' in command ? [command.creditAccount] : []),
  ]);
  const [reservationRows, positionRows] = await Promise.all([
    tx.query(lockReservations, [ids]),
    tx.query(lockPositions, [[...new Set(accounts)], ids]),
  ]);

  const reservations = new ChangeSet(reservationRows.map(toReservation), (row) => row.correlationId);
  const positions = new ChangeSet(positionRows.map(toPosition), (row) => row.id);
  const books = { reservations, positions, now: clock() };
  const answers = commands.map((command) => decide(command, books));
  if (!reservations.isEmpty) tx.send(save, [...reservations.toParameters(), ...positions.toParameters()]);
  return answers;
}

export async function findReservations(
  db: Database,
  selection: domain.Selection | undefined,
): Promise<positionKeeping.Reservation[]> {
  const rows = await selecting<ReservationRow>(db, `${SELECT} WHERE true`, selection);
  return rows.map(toReservation).map((reservation) => {
    const { correlationId, debtorAccount, amountMinor: minor, currency } = reservation;
    return {
      correlationId,
      debtorAccount: debtorAccount ?? '',
      amount: minor !== null && currency !== null ? formatMoney({ minor, currency }) : undefined,
      held: isHeld(reservation),
      bookedTo: bookedTo(reservation) ?? '',
    };
  });
}

function toReservation(row: ReservationRow): Reservation {
  return { ...row, amountMinor: row.amountMinor === null ? null : BigInt(row.amountMinor) };
}

function toPosition({ booked, reserved, ...row }: PositionRow): Position {
  return { ...row, bookedMinor: BigInt(booked), reservedMinor: BigInt(reserved) };
}
