import type { domain, positionKeeping } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { ChangeSet, selecting } from '@countersign/domain-kit';
import { formatMoney } from '@countersign/money';
import { SELECT_POSITIONS, toPosition, type Position, type PositionRow } from '../accounts/position.js';
import { bookedTo, isHeld, type Reservation } from './reservation.js';
import { decide, type Answer, type Command } from './rules.js';

type ReservationRow = Omit<Reservation, 'amountMinor'> & { amountMinor: string | null };

const SELECT = `
  SELECT correlation_id AS "correlationId", digest, debtor_account AS "debtorAccount", currency,
    amount AS "amountMinor", refusal, reserved_at AS "reservedAt", released_at AS "releasedAt",
    credit_account AS "creditAccount", booking_refusal AS "bookingRefusal", booked_at AS "bookedAt",
    barred_at AS "barredAt"
  FROM reservation`;

// Reservations before accounts, and each in sorted order, so that accounts which pay each other cannot deadlock.
const lockReservations = sql<ReservationRow>(
  `${SELECT} WHERE correlation_id = ANY ($1) ORDER BY correlation_id FOR UPDATE`,
);
const lockPositions = sql<PositionRow>(`${SELECT_POSITIONS}
  WHERE id = ANY ($1::text[] || ARRAY(SELECT DISTINCT debtor_account FROM reservation WHERE correlation_id = ANY ($2)))
  ORDER BY id FOR UPDATE`);
const readPositions = sql<PositionRow>(`${SELECT_POSITIONS} WHERE id = ANY ($1)`);

const RESERVATIONS = `r("correlationId" text, digest text, "debtorAccount" text, currency text, "amountMinor" bigint,
  refusal text, "reservedAt" timestamptz, "releasedAt" timestamptz, "creditAccount" text, "bookingRefusal" text,
  "bookedAt" timestamptz, "barredAt" timestamptz)`;
const POSITIONS = 'p(id text, currency text, "bookedMinor" numeric, "reservedMinor" numeric)';

// An upsert stands in for an update, since it finds its rows by their key whatever plan the statement was given.
const save = sql(`
  WITH new_reservations AS (
    INSERT INTO reservation SELECT * FROM json_to_recordset($1) ${RESERVATIONS}
  ), changed_reservations AS (
    INSERT INTO reservation SELECT * FROM json_to_recordset($2) ${RESERVATIONS}
    ON CONFLICT (correlation_id) DO UPDATE SET
      digest = excluded.digest, debtor_account = excluded.debtor_account, currency = excluded.currency,
      amount = excluded.amount, refusal = excluded.refusal, reserved_at = excluded.reserved_at,
      released_at = excluded.released_at, credit_account = excluded.credit_account,
      booking_refusal = excluded.booking_refusal, booked_at = excluded.booked_at, barred_at = excluded.barred_at
  ), new_internal_accounts AS (
    INSERT INTO account (id, name, currency, booked, reserved)
    SELECT id, id, currency, "bookedMinor", "reservedMinor" FROM json_to_recordset($3) ${POSITIONS}
  )
  INSERT INTO account (id, name, currency, booked, reserved)
  SELECT id, id, currency, "bookedMinor", "reservedMinor" FROM json_to_recordset($4) ${POSITIONS}
  ON CONFLICT (id) DO UPDATE SET booked = excluded.booked, reserved = excluded.reserved`);

/** Locks what the commands change, decides each in turn, and writes once. */
export async function applyCommands(
  tx: Transaction,
  commands: Command[],
  clock: () => Date,
): Promise<Answer[]> {
  const { changed, consulted, withDebtors } = accountsOf(commands);
  const [reservationRows, consultedRows, lockedRows] = await Promise.all([
    tx.query(lockReservations, [commands.map(({ correlationId }) => correlationId)]),
    consulted.length > 0 ? tx.query(readPositions, [consulted]) : [],
    tx.query(lockPositions, [changed, withDebtors]),
  ]);

  const reservations = new ChangeSet(reservationRows.map(toReservation), (row) => row.correlationId);
  // Where an account is among both, its locked row is the later, and wins.
  const positions = new ChangeSet([...consultedRows, ...lockedRows].map(toPosition), (row) => row.id);
  const books = { reservations, positions, now: clock() };
  const answers = commands.map((command) => decide(command, books));
  if (!reservations.isEmpty) {
    tx.send(save, [...reservations.toParameters(), ...positions.toParameters(balancesOf)]);
  }
  return answers;
}

/** A reservation only consults its creditor, whom its booking will check again, under lock. */
function accountsOf(commands: Command[]): Record<'changed' | 'consulted' | 'withDebtors', string[]> {
  const [changed, consulted] = [new Set<string>(), new Set<string>()];
  const withDebtors: string[] = [];
  for (const command of commands) {
    if (command.kind === 'reserve') {
      changed.add(command.debtorAccount);
      if (command.creditAccount !== '') consulted.add(command.creditAccount);
    } else if (command.kind !== 'bar') {
      withDebtors.push(command.correlationId);
      if (command.kind === 'book') changed.add(command.creditAccount);
    }
  }
  return { changed: [...changed], consulted: [...consulted], withDebtors };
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
      reservedAt: reservation.reservedAt ?? undefined,
      bookedAt: reservation.bookedAt ?? undefined,
      barredAt: reservation.barredAt ?? undefined,
      releasedAt: reservation.releasedAt ?? undefined,
      refusalCode: reservation.refusal ?? undefined,
      bookingRefusalCode: reservation.bookingRefusal ?? undefined,
    };
  });
}

function toReservation(row: ReservationRow): Reservation {
  return { ...row, amountMinor: row.amountMinor === null ? null : BigInt(row.amountMinor) };
}

function balancesOf({ id, currency, bookedMinor, reservedMinor }: Position): Partial<Position> {
  return { id, currency, bookedMinor, reservedMinor };
}
