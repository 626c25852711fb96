// Stands in for a bank's core: POST /hold, /post, /reverse and so on, with JSON, in minor units, kept in memory.
// It is as plain as such systems are. A repeated call takes effect again, and an undo needs the id that its step
// returned. Its one courtesy is /find, which looks an operation up by the caller's reference.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

class CoreError extends Error {}

function plainCore() {
  const [accounts, holds, entries, references] = [new Map(), new Map(), new Map(), new Map()];
  const transfers = [];
  let lastId = 0;

  function account(id, currency) {
    const found = accounts.get(id) ?? fail('NO_ACCOUNT');
    return found.currency === currency ? found : fail('WRONG_CURRENCY');
  }
  function release({ hold }) {
    const { from, amount } = holds.get(hold) ?? fail('NO_HOLD');
    holds.delete(hold);
    from.held -= amount;
  }
  function post({ lines }) {
    entries.set(++lastId, lines);
    return lastId;
  }

  const changes = {
    /** With no overdraft, there is no limit. */
    open({ id, name, currency, overdraft }) {
      if (accounts.has(id)) fail('EXISTS');
      accounts.set(id, { id, name, currency, overdraft, balance: 0n, held: 0n });
    },
    hold({ accountId, currency, minor }) {
      const [from, amount] = [account(accountId, currency), BigInt(minor)];
      if (from.overdraft && from.balance - from.held + BigInt(from.overdraft) < amount) fail('NO_FUNDS');
      from.held += amount;
      holds.set(++lastId, { from, amount });
      return lastId;
    },
    release,
    capture({ hold, accountId }) {
      const { from, amount } = holds.get(hold) ?? fail('NO_HOLD');
      const to = account(accountId, from.currency);
      release({ hold });
      from.balance -= amount;
      to.balance += amount;
      transfers.push({ from, to, amount });
    },
    post,
    reverse({ entry }) {
      const lines = entries.get(entry) ?? fail('NO_ENTRY');
      return post({ lines: lines.map((line) => ({ ...line, amountMinor: -BigInt(line.amountMinor) })) });
    },
  };

  const enquiries = {
    find: ({ reference }) => references.get(reference) ?? null,
    accounts: ({ ids }) => ids.flatMap((id) => accounts.get(id) ?? []),
    entry: ({ entry }) => entries.get(entry),
    totals() {
      const totals = {};
      for (const { currency, amountMinor } of [...entries.values()].flat()) {
        const [amount, total] = [BigInt(amountMinor), (totals[currency] ??= { debits: 0n, credits: 0n })];
        if (amount < 0n) total.debits -= amount;
        else total.credits += amount;
      }
      return totals;
    },
    /** The accounts whose balance or held funds differ from their transfers and holds. */
    audit() {
      const rest = new Map([...accounts.values()].map((found) => [found, { ...found }]));
      for (const { from, amount } of holds.values()) rest.get(from).held -= amount;
      for (const { from, to, amount } of transfers) {
        rest.get(from).balance += amount;
        rest.get(to).balance -= amount;
      }
      return [...rest.values()].filter(({ balance, held }) => balance || held).map(({ id }) => id);
    },
  };

  return (operation, request) => {
    if (Object.hasOwn(enquiries, operation)) return enquiries[operation](request);
    if (!Object.hasOwn(changes, operation)) fail('NO_OPERATION');
    const result = { id: changes[operation](request) };
    references.set(request.reference, result);
    return result;
  };
}

function fail(code) {
  throw new CoreError(code);
}

/** It has no sign-in, so it listens on this machine alone. */
export async function startPlainCore() {
  const core = plainCore();
  const server = createServer(async (request, response) => {
    const answer = await json(request)
      .then((body) => core(request.url.slice(1), body))
      .catch((error) => {
        response.statusCode = error instanceof CoreError ? 422 : 500;
        return { error: error.message };
      });
    response.end(JSON.stringify(answer, (_, value) => (typeof value === 'bigint' ? String(value) : value)));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
