import { randomBytes } from 'node:crypto';
import type { NewPayment } from '@countersign/client';
import type { StackAccess } from '@countersign/local-stack';
import { Office } from './office.js';

type Payee = Pick<NewPayment, 'creditorName' | 'creditorAccount'> & Partial<NewPayment>;

const payee = (creditorName: string, creditorAccount: string, remittance: string): Payee => ({
  creditorName,
  creditorAccount,
  remittance,
});

/** The names are invented, and the numbers are the usual example IBANs of their countries. */
const SHIPPER = {
  ...payee('Example Sanktioned Shipping SA', 'GR1601101250000000012300695', 'Freight, bill of lading 7731'),
  creditorDetails: { address: 'Quay 4, Piraeus, GR' },
};
const HOLDING = payee('Example Frozen Holdings', 'CY17002001280000001200527600', 'Dividend, second half');
const TRADER = payee('Example Embargoed Traders', 'GB82WEST12345698765432', 'Order 5512, spare parts');
const FORWARDER = payee(
  'Example Forwarding NV',
  'BE68539007547034',
  'Cargo for Example Sanctioned Shipping SA',
);
const MACHINES = payee(
  'Example Machine Tools SpA',
  'IT60X0542811101000000123456',
  'Milling centre, first rate',
);
const ESTATES = payee('Example Harbour Estates SL', 'ES9121000418450200051332', 'Deposit for warehouse 12');
const COPPER = payee('Example Copper Supply AS', 'NO9386011117947', 'Invoice 88-2041');
const ADVISERS = payee('Example Advisory Partners', 'CH9300762011623852957', 'Services rendered');
const PRINTER = payee('Example Print Shop BV', 'NL91ABNA0417164300', 'Catalogue, invoice 311');

/** Each leaves one payment or loan in another state. They run in this order, so later cases have earlier decisions. */
const SCENES: Record<string, (office: Office, id: string) => Promise<unknown>> = {
  async 'frozen-and-asked-back'(office, id) {
    await office.pay(id, '4800.00', HOLDING);
    await office.decide('officer-1', id, 'block', 'The register number is that of the listed company.');
    await office.decide('officer-2', id, 'block', 'Same company. The funds must not leave.');
    await office.ending(id);
    await office.as('operator').releaseFunds({
      correlationId: `${id}-release`,
      payment: id,
      to: 'debtor',
      authority: 'Licence DEMO-0042',
      note: 'The authority has licensed a refund to our customer.',
    });
    await office.task(`${id}-release`);
  },
  async 'freight-refused'(office, id) {
    await office.pay(id, '3150.00', { ...SHIPPER, remittance: 'Freight, bill of lading 7402' });
    await office.decide('officer-2', id, 'reject', 'The customer could not name the vessel’s owner.');
    await office.decide('officer-1', id, 'reject', 'No papers came. Send it back.');
    await office.ending(id);
  },
  async 'freight-second-opinion'(office, id) {
    await office.pay(id, '8420.00', SHIPPER);
    await office.answer(
      'client',
      await office.ask('officer-1', id, { to: 'sender', topics: ['purpose'] }),
      'Sea freight for two containers.',
    );
    await office.attach('officer-1', id, 'register-extract.txt', 'An invented extract, for the demo.\n');
    await office.decide(
      'officer-1',
      id,
      'block',
      'Only one letter differs, and the register names the same owner.',
    );
    await office.bringForward(id, 40);
  },
  async 'parts-disputed'(office, id) {
    await office.pay(id, '1290.00', TRADER);
    await office.decide('officer-1', id, 'approve', 'Another company of a similar name.');
    await office.decide('officer-2', id, 'block', 'That name is one of the entry’s aliases.');
    await office.task(id);
  },
  async 'cargo-overdue'(office, id) {
    await office.pay(id, '640.00', FORWARDER);
    await office.bringForward(id, -95);
  },
  async 'dividend-taken'(office, id) {
    await office.pay(id, '9900.00', { ...HOLDING, remittance: 'Dividend, correction' });
    await office.as('officer-2').claimTask(await office.task(id));
    await office.comment('officer-2', id, 'The second payment to them this week. I have rung the branch.');
  },
  async 'machine-taken'(office, id) {
    await office.pay(id, '184500.00', MACHINES);
    await office.as('officer-1').claimTask(await office.task(id));
    await office.bringForward(id, 190);
  },
  async 'warehouse-asked'(office, id) {
    await office.pay(id, '62000.00', ESTATES);
    await office.ask('officer-2', id, { to: 'sender', topics: ['funds', 'document'] });
  },
  async 'copper-in-dollars'(office, id) {
    await office.pay(id, '27350.75', COPPER, 'USD');
    await office.task(id);
  },
  async 'advice-cancelled'(office, id) {
    await office.pay(id, '15000.00', ADVISERS);
    await office.task(id);
    await office.as('client').cancelPayment(id);
    await office.ending(id);
  },
  async 'catalogue-paid-twice'(office, id) {
    await office.pay(id, '2140.00', PRINTER);
    await office.ending(id);
    const note = 'The customer says that invoice 311 was paid twice.';
    await office
      .as('operator')
      .returnPayment({ correlationId: `${id}-return`, payment: id, returnReason: 'AM05', note });
    await office.task(`${id}-return`);
  },
  async 'loan-for-an-oven'(office, id) {
    const application = {
      applicantName: 'Example Bakery GmbH',
      account: office.accountIn('EUR'),
      amount: '18000.00',
    };
    await office
      .as('lender')
      .startProcess('loan', id, { ...application, annualIncome: '240000.00', existingDebt: '12000.00' });
  },
};

/** Leaves a day's work for the console to show. Each run adds its own. */
export async function leaveCases(stack: StackAccess, signal: AbortSignal): Promise<void> {
  const prefix = `demo-${randomBytes(3).toString('hex')}`;
  const office = new Office(stack, prefix, signal);
  await office.open();
  for (const [name, play] of Object.entries(SCENES)) await play(office, `${prefix}-${name}`);
}
