import { request } from 'node:http';
import { LISTED, newId } from '@countersign/harness';
import { Refusal } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { serveFaultyDomains } from '../rig/faulty-domains.js';
import { historyText } from '../rig/history-text.js';
import { RIG_START_MS, Rig } from '../rig/rig.js';

const FAR_OFF = `${new Date().getFullYear() + 1}-01-01`;
const NONE = { scheduled: 0, processing: 0, in_review: 0, settled: 0, rejected: 0, cancelled: 0, blocked: 0 };

let rig, bank, faulty, files;

beforeAll(async () => {
  rig = await Rig.start(async (starting) => {
    faulty = await serveFaultyDomains(starting);
    return { ...faulty.settings, BANK_TIME_ZONE: 'Europe/Berlin' };
  });
  ({ bank } = rig);
  ({ files } = bank.as('client'));
}, RIG_START_MS);
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(async () => {
  await faulty?.close();
  await rig?.stop();
});

/** Two new accounts, and files of payments between them. */
async function accounts(balance = '50000') {
  const [from, to] = await Promise.all([bank.account(balance), bank.account()]);
  const csv = (rows) =>
    [
      'debtorAccount,creditorAccount,creditorName,amount,currency,executionDate,correlationId',
      ...rows.map(({ debtor = from, creditor = to, name = 'Harmless Supplies', amount = '1.00', date, id }) =>
        [debtor, creditor, name, amount, 'EUR', date, id].join(','),
      ),
    ].join('\n');
  const pain001 = (amounts, { messageId = newId(), count = amounts.length, sum = '' } = {}) =>
    `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.09"><CstmrCdtTrfInitn>
      <GrpHdr><MsgId>${messageId}</MsgId><CreDtTm>2027-01-01T09:00:00</CreDtTm><NbOfTxs>${count}</NbOfTxs>
        ${sum && `<CtrlSum>${sum}</CtrlSum>`}<InitgPty><Nm>Account Holder</Nm></InitgPty></GrpHdr>
      <PmtInf><PmtInfId>BLOCK-1</PmtInfId><PmtMtd>TRF</PmtMtd><ReqdExctnDt><Dt>2020-01-01</Dt></ReqdExctnDt>
        <Dbtr><Nm>Account Holder</Nm></Dbtr><DbtrAcct><Id><Othr><Id>${from}</Id></Othr></Id></DbtrAcct>
        ${amounts
          .map(
            (amount, index) => `<CdtTrfTxInf><PmtId><EndToEndId>E2E-${index + 1}</EndToEndId></PmtId>
              <Amt><InstdAmt Ccy="EUR">${amount}</InstdAmt></Amt><Cdtr><Nm>Harmless Supplies</Nm></Cdtr>
              <CdtrAcct><Id><Othr><Id>${to}</Id></Othr></Id></CdtrAcct></CdtTrfTxInf>`,
          )
          .join('')}
      </PmtInf></CstmrCdtTrfInitn></Document>`;
  return { from, csv, pain001, money: () => bank.money({ debtorAccount: from, creditorAccount: to }) };
}

const send = (text, options) => files.send(new Blob([text]), options);
const many = (count, row = () => ({})) => Array.from({ length: count }, (_, index) => row(index + 1));
const linesOf = async ({ id }, query) => (await files.lines(id, query)).items;
const workflowOf = ({ workflowId }) => rig.temporal.workflow.getHandle(workflowId);

/** Waits until its counts are these and no others. */
const reaches = ({ id }, counts) =>
  eventually(async () => {
    const file = await files.get(id);
    expect(file.counts).toEqual({ ...NONE, ...counts });
    return file;
  }, 100_000);

/** A fault that holds each call back until it is opened. */
function gate() {
  const [reached, opened] = [Promise.withResolvers(), Promise.withResolvers()];
  const fault = async (call) => (reached.resolve(), await opened.promise, call());
  return { fault, reached: reached.promise, open: opened.resolve };
}

async function post(body, headers = {}) {
  const authorization = `Bearer ${await rig.stack.token('client')}`;
  return fetch(`${rig.payments.url}/v1/payment-files`, {
    method: 'POST',
    body,
    headers: { authorization, ...headers },
  });
}

describe('a file', () => {
  test('pays its good payments, and rejects each bad one alone with its reason', async () => {
    const { from, csv, money } = await accounts('100');
    const taken = await bank.order();
    await bank.as('client').pay(taken);
    const [twice, marker] = [newId(), 'Zanzibar Markerworks'];
    const file = await send(
      csv([
        { amount: '60.00', id: twice, name: marker },
        { amount: '60.00', name: marker },
        { amount: '1.001' },
        { debtor: 'NOT-MINE' },
        { creditor: from },
        { id: twice },
        { id: taken.correlationId },
        { amount: '40.00' },
      ]),
    );

    expect(await reaches(file, { settled: 2, rejected: 6 })).toMatchObject({ status: 'completed' });
    const lines = await linesOf(file);
    expect(lines.map(({ reasonCode, status }) => reasonCode ?? status)).toEqual([
      'settled',
      'AM04',
      'AM12',
      'AG01',
      'AC03',
      'AM05',
      'AM05',
      'settled',
    ]);
    expect(await money()).toEqual(['0.00', '0.00', '100.00']);
    expect(await files.lines(file.id, { status: 'rejected', after: 2, limit: 2 })).toEqual({
      items: lines.slice(2, 4),
      next: 4,
    });

    const payment = await bank.payment(lines[1]);
    expect(payment).toMatchObject({ status: 'rejected', reason: 'AM04', file: { id: file.id, position: 2 } });
    await workflowOf(file).result();
    for (const one of [file, payment]) {
      const history = await historyText(workflowOf(one));
      expect([history.includes(file.id), history.includes(marker), history.includes(from)]).toEqual([
        true,
        false,
        false,
      ]);
    }
  });

  test('is answered with its pain.002, for a caller that asks for XML', async () => {
    const { pain001 } = await accounts('10');
    const form = new FormData();
    form.append('file', new Blob([pain001(['10.00', '0.01'], { messageId: 'JANUARY-7' })]), 'january.xml');
    await reaches(await (await post(form)).json(), { settled: 1, rejected: 1 });

    const answer = await post(form, { accept: 'application/xml' });
    expect([answer.status, answer.headers.get('content-type')]).toEqual([
      200,
      'application/xml; charset=utf-8',
    ]);
    expect(await answer.text()).toMatch(
      /<OrgnlMsgId>JANUARY-7<.*<GrpSts>PART<.*E2E-1<\/OrgnlEndToEndId><TxSts>ACSC<.*E2E-2<\/OrgnlEndToEndId><TxSts>RJCT<.*<Cd>AM04</s,
    );
    expect((await files.list({ limit: 1 })).items).toMatchObject([
      { name: 'january.xml', messageId: 'JANUARY-7' },
    ]);
  });

  test.each([
    [{ count: 3 }, 'AM19', /3.*2/],
    [{ sum: '3.50' }, 'AM16', /3\.50.*3\.00/],
  ])('is refused whole, naming both figures, if it states %o', async (stated, reasonCode, figures) => {
    const { pain001, money } = await accounts();
    const messageId = newId();
    const file = await send(pain001(['1.00', '2.00'], { messageId, ...stated }));
    expect(file).toMatchObject({
      status: 'refused',
      problems: [{ reasonCode, message: expect.stringMatching(figures) }],
    });
    expect(await (await files.report(file.id)).text()).toMatch(
      new RegExp(`<GrpSts>RJCT<.*<Cd>${reasonCode}<`),
    );
    expect(await money()).toEqual(['50000.00', '0.00', '0.00']);

    // Its message id is still free.
    await reaches(await send(pain001(['1.00', '2.00'], { messageId })), { settled: 2 });
  });

  test('sent many times at once, and saved in another way, pays once', async () => {
    const { csv, money } = await accounts();
    const clean = csv([{ amount: '1.50' }, { amount: '2.25' }]);
    const fromASpreadsheet = `\ufeffPayroll\r\n${clean.replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n')}`;
    const sent = await Promise.all([clean, clean, fromASpreadsheet, clean].map((text) => send(text)));

    expect(new Set(sent.map(({ id }) => id)).size).toBe(1);
    expect(sent.filter(({ replayed }) => replayed)).toHaveLength(3);
    await reaches(sent[0], { settled: 2 });
    expect(await money()).toEqual(['49996.25', '0.00', '3.75']);

    await reaches(await send(clean, { reference: 'February' }), { settled: 2 });
    expect(await money()).toEqual(['49992.50', '0.00', '7.50']);
  });

  test('that is mended and sent whole again is refused, and its mended rows alone are paid', async () => {
    const { csv, money } = await accounts();
    const good = [{ amount: '1.50' }, { amount: '2.25' }];
    const { id } = await reaches(await send(csv([...good, { amount: '4.000' }])), {
      settled: 2,
      rejected: 1,
    });

    const mended = csv([...good, { amount: '4.00' }]);
    expect(await send(mended)).toMatchObject({
      problems: [{ reasonCode: 'DU01', message: expect.stringContaining(id) }],
    });
    await reaches(await send(csv([{ amount: '4.00' }])), { settled: 1 });
    expect(await money()).toEqual(['49992.25', '0.00', '7.75']);

    await reaches(await send(csv(good.map((row) => ({ ...row, date: '2020-01-08' })))), { settled: 2 });
    await reaches(await send(mended, { reference: 'On purpose' }), { settled: 3 });
  });

  test('has the longest remittance text, the banks on the way and its references screened', async () => {
    const { pain001 } = await accounts();
    const advice = (last) =>
      `<RmtInf>${'<Ustrd>Invoice 20417 of May</Ustrd>'.repeat(420)}<Ustrd>${last}</Ustrd></RmtInf>`;
    const account = `<IntrmyAgt1Acct><Nm>${LISTED}</Nm></IntrmyAgt1Acct>`;
    const more = [advice('Thanks'), advice(LISTED), account, ''];
    const file = await send(
      pain001(['1.00', '2.00', '3.00', '4.00'])
        .replace('E2E-4', LISTED)
        .replaceAll('</CdtrAcct>', (end) => end + more.shift()),
    );
    await reaches(file, { settled: 1, in_review: 3 });
  });

  test('in a code page is refused until that is named, and is then the same file as in UTF-8', async () => {
    const text = (await accounts()).csv([{ name: 'Müller & Söhne' }]);
    const bytes = Buffer.from(text, 'latin1');
    expect(await send(bytes)).toMatchObject({
      problems: [{ message: expect.stringMatching(/Line 2 .*--encoding/) }],
    });
    await expect(send(bytes, { encoding: 'ansi' })).rejects.toMatchObject({
      problems: [{ field: 'encoding' }],
    });
    const { id } = await reaches(await send(bytes, { encoding: 'windows-1252' }), { settled: 1 });
    expect(await send(text)).toMatchObject({ id, replayed: true });
  });

  test('is refused if its message id was used for other payments', async () => {
    const { pain001, money } = await accounts();
    const messageId = newId();
    await reaches(await send(pain001(['1.00'], { messageId })), { settled: 1 });
    expect(await send(pain001(['2.00'], { messageId }))).toMatchObject({
      problems: [{ reasonCode: 'DU01' }],
    });
    expect(await money()).toEqual(['49999.00', '0.00', '1.00']);
  });

  test('is hidden from another caller, and can be cancelled only by its sender or an operator', async () => {
    const file = await send((await accounts()).csv([{ date: FAR_OFF }]));
    const other = bank.as('client-2').files;
    for (const call of ['get', 'lines', 'report', 'cancel'])
      await expect(other[call](file.id)).rejects.toMatchObject({ status: 404 });
    expect(await other.list()).toEqual({ items: [] });
    await expect(bank.as('auditor').files.cancel(file.id)).rejects.toMatchObject({ status: 403 });
    await bank.as('operator').files.cancel(file.id);
    await reaches(file, { cancelled: 1 });
  });

  test.each([
    ['a body', {}, ''],
    [
      'a form',
      { 'content-type': 'multipart/form-data; boundary=edge' },
      '--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n',
    ],
  ])('has no effect if its upload, as %s, breaks off between two rows', async (_, headers, opening) => {
    const { csv, money } = await accounts();
    const count = async (where) => (await rig.stores.query(`SELECT FROM saga.payment_file ${where}`)).length;
    const before = await count('');
    const authorization = `Bearer ${await rig.stack.token('client')}`;
    const upload = request(`${rig.payments.url}/v1/payment-files`, {
      method: 'POST',
      headers: { authorization, ...headers },
    });
    upload.on('error', () => undefined).write(`${opening}${csv(many(3_000))}\n`);
    await eventually(async () =>
      expect(await count("JOIN saga.file_chunk ON file_id = id WHERE state = 'receiving'")).not.toBe(0),
    );
    upload.destroy();

    await eventually(async () => expect(await count('')).toBe(before));
    expect(await money()).toEqual(['50000.00', '0.00', '0.00']);
  });
});

describe('a payment in a file', () => {
  test('is reviewed on its own, and holds up no other', async () => {
    const { csv, money } = await accounts();
    const file = await send(
      csv([{ name: LISTED }, {}, { amount: '10000.00' }, { name: LISTED, amount: '5.00' }]),
    );
    expect(await reaches(file, { settled: 1, in_review: 3 })).toMatchObject({ status: 'in_review' });
    expect(await (await files.report(file.id)).text()).not.toMatch(/StsRsnInf/);

    const [cleared, , referred, blocked] = await linesOf(file);
    expect((await bank.payment(cleared)).workflowId).toBe(`payment/${cleared.correlationId}`);
    await bank.decide(cleared, 'approve', 'officer-1', 'officer-2');
    await bank.decide(blocked, 'block', 'officer-1', 'officer-2');
    await bank.as('client').cancelPayment(referred.correlationId);
    await reaches(file, { settled: 2, blocked: 1, cancelled: 1 });
    expect(await money()).toEqual(['49993.00', '0.00', '2.00']);
  });

  test("waits for its day in the bank's time zone, and can be cancelled until then", async () => {
    const { csv, money } = await accounts();
    const file = await send(csv([{}, { date: FAR_OFF, amount: '2.00' }, { date: FAR_OFF, amount: '4.00' }]));
    const scheduledFor = new Date(`${FAR_OFF}T00:00:00+01:00`).toISOString();
    expect(await reaches(file, { settled: 1, scheduled: 2 })).toMatchObject({
      status: 'scheduled',
      scheduledFor,
    });
    expect(await money()).toEqual(['49999.00', '0.00', '1.00']);

    const [, unwanted] = await linesOf(file);
    await bank.as('client').cancelPayment(unwanted.correlationId);
    await reaches(file, { settled: 1, scheduled: 1, cancelled: 1 });

    await rig.stores.query(
      `WITH runs AS (UPDATE saga.run SET start_at = $2 WHERE batch_id = $1 AND start_at IS NOT NULL)
       UPDATE saga.file_chunk SET due_at = $2 WHERE file_id = $1`,
      [file.id, new Date(Date.now() + 1_000)],
    );
    await workflowOf(file).signal('wake');
    await reaches(file, { settled: 2, cancelled: 1 });
    expect(await money()).toEqual(['49995.00', '0.00', '5.00']);
  });

  test.each([
    ['the API', (file) => files.cancel(file.id)],
    ['Temporal', (file) => workflowOf(file).cancel()],
  ])('is cancelled with its file, through %s, unless it is a hit', async (_, cancel) => {
    const { csv, money } = await accounts();
    const file = await send(
      csv([{}, { date: FAR_OFF }, { amount: '10000.00' }, { name: LISTED, amount: '7.00' }]),
    );
    await reaches(file, { settled: 1, scheduled: 1, in_review: 2 });
    await cancel(file);
    await reaches(file, { settled: 1, cancelled: 2, in_review: 1 });
    expect(await money()).toEqual(['49999.00', '7.00', '1.00']);

    await bank.decide((await linesOf(file))[3], 'approve', 'officer-1', 'officer-2');
    await reaches(file, { settled: 1, cancelled: 3 });
  });

  test('can be cancelled while its chunk is under way', async () => {
    const { csv, money } = await accounts();
    const [id, posting] = [newId(), gate()];
    faulty.inject('captureFinancialBookingLog', id, posting.fault);
    const sending = send(csv([{}, { id, amount: '2.00' }, {}]));
    await posting.reached;
    await bank.as('client').cancelPayment(id);
    await bank.ended({ correlationId: id });
    posting.open();
    await reaches(await sending, { settled: 2, cancelled: 1 });
    expect(await money()).toEqual(['49998.00', '0.00', '2.00']);
  });

  test('waits out an outage that would fail a single payment, though every reply is lost', async () => {
    const { csv, money } = await accounts();
    const id = newId();
    let failures = 0;
    const heal = faulty.inject('captureBooking', id, async (call) => {
      await call();
      if (++failures === 5) heal();
      throw new Refusal('unavailable', 'The domain is down.');
    });
    await reaches(await send(csv([{ id }, {}])), { settled: 2 });
    expect([failures, await money()]).toEqual([5, ['49998.00', '0.00', '2.00']]);
  });
});

describe('a file of several chunks', () => {
  test('pays each payment once, though the service is killed and its workflows are terminated', async () => {
    const { csv, money } = await accounts();
    const [id, booking] = [newId(), gate()];
    faulty.inject('captureBooking', id, booking.fault);
    const file = await send(csv(many(2_100, (position) => (position === 1_500 ? { id } : {}))));
    await booking.reached;
    await rig.payments.stop('SIGKILL');
    await workflowOf(file).terminate();
    await rig.payments.start();
    // The dead process's call lands too, beside the new one's.
    booking.open();

    await reaches(file, { settled: 2_100 });
    expect(await money()).toEqual(['47900.00', '0.00', '2100.00']);
    expect((await linesOf(file, { after: 998, limit: 4 })).map(({ position }) => position)).toEqual([
      999, 1000, 1001, 1002,
    ]);
    expect((await (await files.report(file.id)).text()).match(/<TxSts>ACSC</g)).toHaveLength(2_100);
  });
});
