import { once } from 'node:events';
import { get } from 'node:http';
import { MAX_CALLS } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { expect, test } from '@jest/globals';
import { Controller, Get } from '@nestjs/common';
import { Public, createHttpApp } from './index.js';

test('a full node answers 429 with a time to retry, also for work whose callers have gone, and then recovers', async () => {
  const finished = Promise.withResolvers();
  let begun = 0;
  @Public()
  @Controller()
  class Slow {
    @Get('slow')
    async slow() {
      begun++;
      return finished.promise;
    }
  }
  const modules = [{ module: Slow, controllers: [Slow] }];
  const app = await createHttpApp({ modules, readiness: {} });
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();
  try {
    // A few at a time, since a process may have only 1,024 files open.
    while (begun < MAX_CALLS) {
      const expected = begun + 128;
      const calls = Array.from({ length: 128 }, () => get(`${url}/slow`, { agent: false }));
      await eventually(() => expect(begun).toBe(expected));
      await Promise.all(calls.map((call) => once(call.destroy(), 'error')));
    }
    const refused = await fetch(`${url}/slow`);
    expect([refused.status, refused.headers.get('retry-after'), begun]).toEqual([429, '1', MAX_CALLS]);
    expect(await refused.json()).toMatchObject({ detail: expect.stringContaining(`${MAX_CALLS} requests`) });
    expect((await fetch(`${url}/health/ready`)).status).toBe(200);

    finished.resolve({});
    await eventually(async () => expect((await fetch(`${url}/slow`)).status).toBe(200));
  } finally {
    finished.resolve({});
    await app.close();
  }
});
