import { PassThrough } from 'node:stream';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestBank, client } from '../testing/test-bank.js';

let bank;
beforeAll(async () => void (bank = await TestBank.open()));
afterAll(() => bank.close());

test('eight files may be arriving at once, and one that ends makes room', async () => {
  const send = (bytes) => bank.side.files.send(client, bytes, {});
  const streams = Array.from({ length: 8 }, () => new PassThrough());
  const arriving = streams.map(send);
  await expect(send([])).rejects.toMatchObject({ kind: 'overloaded' });
  for (const stream of streams) stream.end();
  await Promise.all(arriving);
  expect(await send([])).toMatchObject({ status: 'refused' });
});
