import type { Caller } from '@countersign/auth';
import { sightOf } from '../access.js';
import { notAllowed } from '../denial.js';
import { byId, byText } from '../queries/filters.js';
import { Listing, type Plan, type Query } from '../queries/listing.js';

class RecordListing extends Listing {
  protected override plan(caller: Caller, query: Query): Plan {
    if (!sightOf(caller).others)
      throw notAllowed('Modellers, operators, supervisors and auditors read records.');
    return super.plan(caller, query);
  }
}

export const records: Listing = new RecordListing({
  what: 'record',
  select: 'id, value',
  from: 'records',
  public: true,
  filters: { type: byText('type = ?'), id: byId('id') },
  sorts: { id: 'id' },
});
