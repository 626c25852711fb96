import type { Side } from '../fresh.js';
import { any } from '../store.js';
import type { Rows } from './rows.js';

export function bothSides(side: Side): Rows {
  const parked = (more = {}): Rows[string] => [
    'operator',
    async (fresh) => ({ id: await fresh.parked(side), ...more }),
  ];
  return {
    'GET /v1/seam/parked-messages/:id | POST /v1/seam/parked-messages/:id/replay': parked(),
    'POST /v1/seam/parked-messages/:id/discard': parked({ reason: 'Not needed' }),
    'SeamService.Deliver': ['seam', (fresh) => ({ envelopes: [fresh.message(side).toString('base64')] })],
    'GET /v1/audit/entries': ['auditor'],
    'GET /v1/audit/entries (of one person)': ['auditor', () => ({ actor: any(['officer-2', 'modeller-2']) })],
  };
}
