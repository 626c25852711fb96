/**
 * Joins each `run` with `waiting.on_people`, and with `waiting.since`: when it last began to wait for them or for us.
 * Its status does not say which: a saga whose review was withdrawn stays in_review while it unwinds.
 */
export const WAITING = `LATERAL (
  SELECT status = 'in_review' AND (
      bool_or(state = 'open') IS TRUE OR unwinding IS NULL AND bool_or(state = 'withdrawn') IS NOT TRUE
    ) AS on_people,
    CASE WHEN bool_or(state = 'open') THEN status_at ELSE greatest(status_at, start_at, max(closed_at)) END AS since
  FROM conversation c WHERE c.correlation_id = run.correlation_id AND terms ->> 'kind' <> 'notice'
) waiting`;
