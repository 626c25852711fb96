import { EntitySchema } from 'typeorm';

export interface AccountRow {
  id: string;
  name: string;
  currency: string;
  debitableBy: string[];
  digest?: string | null;
  /** In minor units. Only reservations and bookings change these two. */
  booked: string;
  reserved: string;
}

export const AccountEntity = new EntitySchema<AccountRow>({
  name: 'account',
  columns: {
    id: { type: 'text', primary: true },
    name: { type: 'text' },
    currency: { type: 'text' },
    debitableBy: { type: 'text', array: true, name: 'debitable_by' },
    digest: { type: 'text', nullable: true },
    booked: { type: 'numeric', insert: false, update: false },
    reserved: { type: 'numeric', insert: false, update: false },
  },
});
