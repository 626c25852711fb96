import { sql, type Queryable } from '@countersign/database';
import { ageInSeconds, gauges, type Gauges } from '@countersign/telemetry';

const read = sql<{ unsent: Date | null; inFlight: Date | null; parked: number }>(`
  SELECT (SELECT created_at FROM seam_outbox ORDER BY id LIMIT 1) AS unsent,
    (SELECT sent_at FROM seam_in_flight ORDER BY id LIMIT 1) AS "inFlight",
    (SELECT count(*)::int FROM seam_parked WHERE state = 'parked') AS parked`);

export function seamGauges(db: Queryable): Gauges {
  const help = {
    oldest_outbox_row_age_seconds: 'Of the seam messages that this side has not yet sent.',
    oldest_message_in_flight_age_seconds:
      'Of those that Kafka has taken, and the other side has not yet handled.',
    parked_messages: 'Seam messages that wait for an operator.',
  };
  return gauges('seam', help, async () => {
    const [row] = await db.query(read);
    return {
      oldest_outbox_row_age_seconds: ageInSeconds(row?.unsent),
      oldest_message_in_flight_age_seconds: ageInSeconds(row?.inFlight),
      parked_messages: row?.parked ?? 0,
    };
  });
}
