import type { Service, positionKeeping as contract } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { answerEach, done, inLanes, newBooking, newReservation } from '@countersign/domain-kit';
import { correlationId } from '@countersign/runtime';
import { accountOperations } from './accounts/accounts.js';
import { PositionKeeping1798761600001 } from './migration.js';
import type { Command } from './reservations/rules.js';
import { applyCommands, findReservations } from './reservations/store.js';

export const positionKeepingSchema = {
  schema: 'position_keeping',
  migrations: [PositionKeeping1798761600001],
};

export function positionKeeping(
  db: Database,
  clock = () => new Date(),
): Service<contract.PositionKeepingServiceDefinition> {
  // All four commands are gathered together: on a busy account they then share its lock, instead of waiting for it.
  const apply = inLanes(
    (command: Command) => command.correlationId,
    (commands) => db.contendedTransaction((tx) => applyCommands(tx, commands, clock)),
  );

  return {
    ...accountOperations(db, clock),
    initiateReservation: async ({ reservations }) => ({
      outcomes: await answerEach(reservations, newReservation, done, (item, among) =>
        apply({ kind: 'reserve', ...item }, among),
      ),
    }),
    controlReservation: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, done, (id, among) =>
        apply({ kind: 'release', correlationId: id }, among),
      ),
    }),
    captureBooking: async ({ bookings }) => ({
      outcomes: await answerEach(bookings, newBooking, done, (item, among) =>
        apply({ kind: 'book', ...item }, among),
      ),
    }),
    controlBooking: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, { ...done, bookedTo: '' }, (id, among) =>
        apply({ kind: 'bar', correlationId: id }, among),
      ),
    }),
    retrieveReservation: async ({ selection }) => ({ reservations: await findReservations(db, selection) }),
  };
}
